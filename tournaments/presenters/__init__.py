"""Figures and sentences laid out for pages, paper and files. No writes."""
