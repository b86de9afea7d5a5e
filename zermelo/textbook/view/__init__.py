"""Watches a textbook algorithm run and shows what it did: in the terminal, as JSON, or as a page to step through."""
