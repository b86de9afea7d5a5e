"""The page, styles and scripts of the app. They build on those in `game_review.templates`."""
