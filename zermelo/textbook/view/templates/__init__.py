"""The page's markup, style and scripts. A package, so that its files are installed."""
