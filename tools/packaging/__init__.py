"""Building and checking what is released."""
