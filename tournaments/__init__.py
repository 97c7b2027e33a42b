"""Everything in a tournament up to its result."""

from tournaments import renamed

renamed.install()
