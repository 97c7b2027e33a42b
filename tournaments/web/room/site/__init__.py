"""The public site: a copy of the players' pages that needs no server."""
