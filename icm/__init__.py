"""Equity and deals. These three functions need no Django settings."""

import tournaments  # noqa: F401 (it keeps old names working, for icm too)
from icm.engine.chops import chop
from icm.engine.harville import equity, finish_probabilities

__all__ = ["chop", "equity", "finish_probabilities"]
