"""What every page shares: access, buttons, links and PDF responses."""
