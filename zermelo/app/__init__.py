"""One local page where a player plays, analyses, keeps games and practises.

`server` is the way in, and `application` puts the parts together. The page shows and asks; the server judges. The page
sends only positions and moves, and every score comes from a review or a search of the server's own.
"""
