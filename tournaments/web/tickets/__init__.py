"""A satellite's tickets."""
