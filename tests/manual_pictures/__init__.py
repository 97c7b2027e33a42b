"""Takes the manual's pictures from the real product: `python -m tests.manual_pictures [GROUP...]`.

A group is a module of this package with a function `take(studio)`, such as readme.py. Each group
starts from a fresh copy of the demo, and may add events of its own with the services or with
tests/factories.py. The pictures go to docs/images/. Chromium and pdftoppm must be on PATH.
"""
