"""Stacks, eliminations, agreed prizes and results."""
