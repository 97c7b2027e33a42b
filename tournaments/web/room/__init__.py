"""The TVs and the players' pages, which read from the other subjects."""
