"""The people who play, and finding them."""
