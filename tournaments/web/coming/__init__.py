"""Who is coming: the desk's list, and the pages on which players answer."""
