"""Stops commands at random moments, by Ctrl-C and by `kill`, and counts the bad endings. POSIX only.

A good ending is prompt, has status 130, and leaves no traceback, warning, process or unfinished file.
Usage: python -m tools.stress.interrupts [COMMAND ...] [--runs N] [--seconds S]
"""

import argparse
import contextlib
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

from engine.errors import INTERRUPTED

PATIENCE_SECONDS = 20
# Processor time after which a command that has made no process or file is taken to be at work.
START_SECONDS = 1.0
COMMANDS = {
    "match": "match zermelo zermelo --nodes 50 --games 100000 --pgn out.pgn",
    "suite": "suite --nodes 500 long.epd",
    "tune": "tune --out run.json --nodes 50",
    "perft": "perft --depth 9",
    "review": "review games.pgn --nodes 2000 --pgn out.pgn --html out.html",
    "analyse": "analyse long.epd --csv out.csv --nodes 500",
    "generate": "train generate shards --teacher zermelo --shards 1000 --shard-size 2000",
    "uci": "",
}
GAME = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *\n\n"
PROBLEM = "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;\n"


def ending(name: str, folder: Path, rng: random.Random, seconds: float) -> str:
    """What was wrong with one run's ending, if anything."""
    (folder / "long.epd").write_text(PROBLEM * 20_000)
    (folder / "games.pgn").write_text(GAME * 2000)
    jobs = ["--jobs", rng.choice("12")] if COMMANDS[name] else []
    process = psutil.Popen(
        [sys.executable, "-m", "zermelo", *COMMANDS[name].split(), *jobs],
        cwd=folder,
        env=os.environ | {"ZERMELO_STRESS": str(folder), "XDG_STATE_HOME": str(folder)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    if jobs:
        while process.poll() is None and not process.children() and len(os.listdir(folder)) == 2:
            if sum(process.cpu_times()[:2]) > START_SECONDS:
                break
            time.sleep(0.02)
        # Squared, so that many fall while workers and engines start.
        time.sleep(seconds * rng.random() ** 2)
    else:
        os.write(process.stdin.fileno(), rng.choice([b"isready\n", b"go infinite\nisready\n"]))
        process.stdout.readline()
        time.sleep(rng.choice([0, 0.001 * rng.random()]))
    # A terminal signals the whole group. So does `timeout`, and `kill` only the command.
    ways = [(os.killpg, signal.SIGINT), (os.killpg, signal.SIGTERM), (os.kill, signal.SIGTERM)]
    send, number = rng.choice(ways if jobs else ways[:1])
    with contextlib.suppress(ProcessLookupError):  # It has ended by itself, which its status will show.
        send(process.pid, number)
    fault = ""
    try:
        if (status := process.wait(PATIENCE_SECONDS)) != INTERRUPTED:
            fault = f"status {status}"
    except psutil.TimeoutExpired:
        fault = "hang"
    ours = [each for each in psutil.process_iter(["environ"]) if str(folder) in (each.info["environ"] or {}).values()]
    for survivor in psutil.wait_procs(ours, 0.1)[1]:
        with contextlib.suppress(psutil.NoSuchProcess):
            deadline = time.monotonic() + PATIENCE_SECONDS / 4
            while survivor.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.05)
            if survivor.status() != psutil.STATUS_ZOMBIE:
                fault = fault or "a process left"
                survivor.kill()
    errors = process.communicate()[1].decode()
    if re.search("Traceback|Warning|Exception|forfeits", errors):
        fault = fault or "noise"
    if fault:
        print(f"{name} {jobs}, {send.__name__} {number.name}: {fault}\n{errors}", file=sys.stderr)
    return fault or ("a file left" if list(folder.rglob("*.part")) else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", default=list(COMMANDS), help=", ".join(COMMANDS))
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=1.5, help="the longest that a command works")
    flags = parser.parse_args()
    # A shell ignores SIGINT in what it runs in the background, and the commands would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    rng = random.Random()
    for name in flags.commands:
        faults: Counter[str] = Counter()
        for _ in range(flags.runs):
            with tempfile.TemporaryDirectory() as folder:
                faults[ending(name, Path(folder), rng, flags.seconds)] += 1
        print(f"{name}: {flags.runs - faults.pop('', 0)} bad endings of {flags.runs}", dict(faults) or "", flush=True)


if __name__ == "__main__":
    main()
