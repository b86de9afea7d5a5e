"""PGN: `splitter` cuts a stream into games, `tree` replays one, and `writer` writes one."""

from zermelo.formats.pgn.games import GameRecord, parse_game, read_game_texts, read_games, replay
from zermelo.formats.pgn.splitter import GameText, TokenType
from zermelo.formats.pgn.writer import GameLog, game_text, tag_value

__all__ = [
    "GameLog", "GameRecord", "GameText", "TokenType",
    "game_text", "parse_game", "read_game_texts", "read_games", "replay", "tag_value",
]  # fmt: skip
