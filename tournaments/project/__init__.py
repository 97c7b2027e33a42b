"""Settings, root URLs and entry points: wiring only."""
