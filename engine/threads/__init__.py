"""The search on its threads: a request goes in, and lines come out."""
