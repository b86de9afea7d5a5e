"""The installed Stockfish, as a judge and as the source of a teacher."""

import os
import shutil
import subprocess

# ZERMELO_TEST_STOCKFISH may name another release, from 15.1 to 17.1.
STOCKFISH = (
    os.environ.get("ZERMELO_TEST_STOCKFISH")
    or shutil.which("stockfish")
    or shutil.which("stockfish", path="/usr/games")
)


def ask(commands, folder=None):
    return subprocess.run([STOCKFISH], input=commands, cwd=folder, capture_output=True, text=True, check=True).stdout
