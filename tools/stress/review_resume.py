"""Kills reviews at random moments, resumes each, and compares every output with an unbroken run's. POSIX only.

python -m tools.stress.review_resume GAMES.pgn [--kills N] [--games N] [--nodes N] [--player NAME]
"""

import argparse
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import islice
from pathlib import Path

from zermelo.formats.pgn import GameRecord, read_games
from zermelo.formats.pgn_output import game_text

OUTPUTS = ["--json", "--pgn", "out.pgn", "--html", "out.html", "--puzzles", "puzzles.pgn"]
SIGNALS = [signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT]


def start(home: Path, flags: list[str]) -> subprocess.Popen[bytes]:
    (home / "out").mkdir(exist_ok=True)
    return subprocess.Popen(
        [sys.executable, "-m", "zermelo", "review", "../games.pgn", *OUTPUTS, *flags],
        cwd=home / "out",
        env=os.environ | {"HOME": str(home), "XDG_STATE_HOME": str(home)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )


def finish(home: Path, flags: list[str]) -> tuple[dict[str, bytes], str]:
    """Takes away all that the run printed and that is in its folder, leftovers too. Also gives its messages."""
    process = start(home, flags)
    printed, messages = process.communicate()
    if process.returncode:
        sys.exit(messages.decode())
    outputs = {"stdout": printed}
    for path in (home / "out").iterdir():
        outputs[path.name] = path.read_bytes()
        path.unlink()
    return outputs, messages.decode().strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file")
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--games", type=int, default=8)
    parser.add_argument("--nodes", default="1000")
    parser.add_argument("--player")
    arguments = parser.parse_args()
    flags = ["--nodes", arguments.nodes, *(["--player", arguments.player] if arguments.player else [])]
    games = (game_text(record.game) for record in read_games(arguments.file) if isinstance(record, GameRecord))
    dice, endings = random.Random(0), Counter[bool]()
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        (home / "games.pgn").write_text("".join(islice(games, arguments.games)), encoding="utf-8")
        started = time.perf_counter()
        expected, _ = finish(home, flags)
        seconds = time.perf_counter() - started
        while endings.total() < arguments.kills:
            jobs, number, moment = dice.choice("12"), dice.choice(SIGNALS), dice.uniform(0, seconds)
            process = start(home, [*flags, "--jobs", jobs])
            try:
                process.communicate(timeout=moment)
                continue
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, number)
                process.communicate()
            outputs, messages = finish(home, [*flags, "--resume"])
            endings[outputs == expected] += 1
            verdict = "same" if outputs == expected else f"DIFFERENT ({', '.join(outputs)})"
            print(f"{number.name} at {moment:.2f} s, --jobs {jobs}: {verdict}. {messages}", flush=True)
    print(f"{endings[True]} of {endings.total()} resumed to the same bytes.")
    sys.exit(bool(endings[False]))


if __name__ == "__main__":
    main()
