"""The markup, style and scripts of the review's page."""
