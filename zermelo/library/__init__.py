"""A player's games, their reviews and the practice on their faults, in one SQLite file.

`database` opens the file and `games` is the way in. `sites` fetches games, `background` reviews them, and `report`,
`practice` and `export` use the reviews. `journal` keeps the finished games of `zermelo review` in the same file.
"""
