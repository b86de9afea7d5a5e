"""Running `zermelo review` as a user does, on games in a scratch folder that also holds its journal."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import chess.pgn

from zermelo.formats.pgn import GameRecord, game_text, read_games


def games_in(file: str) -> Iterator[chess.pgn.Game]:
    return (record.game for record in read_games(file) if isinstance(record, GameRecord))


@contextmanager
def scratch_folder(games: Iterable[chess.pgn.Game]) -> Iterator[Path]:
    """An empty folder to run in. The games and the journal are in its parent."""
    with tempfile.TemporaryDirectory() as home:
        Path(home, "games.pgn").write_text("".join(map(game_text, games)), encoding="utf-8")
        Path(home, "out").mkdir()
        yield Path(home, "out")


def start_review(folder: Path, *flags: str, **popen: Any) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "zermelo", "review", "../games.pgn", *flags]
    return subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | dict.fromkeys(("XDG_STATE_HOME", "XDG_DATA_HOME"), str(folder.parent)),
        **popen,
    )
