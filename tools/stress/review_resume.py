"""Kills reviews at random moments, resumes each, and compares every output with an unbroken run's. POSIX only.

python -m tools.stress.review_resume GAMES.pgn [--kills N] [--games N] [--nodes N] [--player NAME]
"""

import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import typer

from tools.review.command import games_in, scratch_folder, start_review

OUTPUTS = ["--json", "--pgn", "out.pgn", "--html", "out.html", "--puzzles", "puzzles.pgn"]
SIGNALS = [signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT]


def start(folder: Path, *flags: str) -> subprocess.Popen[bytes]:
    return start_review(folder, *OUTPUTS, *flags, stdout=subprocess.PIPE, stderr=subprocess.PIPE, process_group=0)


def finish(folder: Path, *flags: str) -> tuple[dict[str, bytes], str]:
    """Takes away all that the run printed and that is in its folder, leftovers too. Also gives its messages."""
    process = start(folder, *flags)
    printed, messages = process.communicate()
    if process.returncode:
        sys.exit(messages.decode())
    outputs = {"stdout": printed}
    for path in folder.iterdir():
        outputs[path.name] = path.read_bytes()
        path.unlink()
    return outputs, messages.decode().strip()


def main(file: str, kills: int = 20, games: int = 8, nodes: int = 1000, player: str | None = None) -> None:
    flags = ["--nodes", str(nodes), *(["--player", player] if player else [])]
    rng, endings = random.Random(0), Counter[bool]()
    with scratch_folder(islice(games_in(file), games)) as folder:
        started = time.perf_counter()
        expected, _ = finish(folder, *flags)
        seconds = time.perf_counter() - started
        while endings.total() < kills:
            jobs, number, moment = rng.choice("12"), rng.choice(SIGNALS), rng.uniform(0, seconds)
            process = start(folder, *flags, "--jobs", jobs)
            try:
                process.communicate(timeout=moment)
                continue
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, number)
                process.communicate()
            outputs, messages = finish(folder, *flags, "--resume")
            endings[outputs == expected] += 1
            verdict = "same" if outputs == expected else f"DIFFERENT ({', '.join(outputs)})"
            print(f"{number.name} at {moment:.2f} s, --jobs {jobs}: {verdict}. {messages}", flush=True)
    print(f"{endings[True]} of {endings.total()} resumed to the same bytes.")
    sys.exit(bool(endings[False]))


if __name__ == "__main__":
    typer.run(main)
