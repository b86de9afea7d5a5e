"""Long runs that kill, interrupt and cross-check commands."""
