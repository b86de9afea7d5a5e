"""Writes what a release promises into a new folder beside this file, where the tests find it.

    cd RELEASE && PYTHONPATH=CHECKOUT/tests .venv/bin/python -m promises.record NAME

A folder is written once, by the release itself, and never edited. This file fits the latest release that has been
recorded, and is adapted for each new one.
"""

import contextlib
import enum
import importlib
import inspect
import itertools
import json
import lzma
import os
import re
import shlex
import shutil
import sqlite3
import struct
import sys
import tempfile
import zlib
from pathlib import Path
from unittest import mock

import numpy as np

from . import surface
from .surface import result_of, run

MANUAL = "".join(page.read_text("utf-8") for page in Path("docs").glob("*.md"))
COMMANDS = ["play", "analyse", "analyze", "review", "tree", "perft", "suite", "bench", "match"]
COMMANDS += ["tune", "tablebases"]
COMMANDS += [f"train {name}" for name in ("generate", "network", "terms", "chances", "human", "curve")]
MATCH = "match zermelo zermelo --nodes 300 --hash 1 --resign 200,1 --option-b Pruning=false --name-a A --name-b B"
TRAINING = "train network data --start network.nnue --out resumed.nnue --positions 16 --batch 4 --rate 0.9 --threads 1"
REVIEW = "review games.pgn --nodes 300"
TUNING = "tune --out run.json --only reduction_* --nodes 100 --hash 1 --jobs 1"
JSON_COMMANDS = [
    "review games.pgn --depth 2 --player A",
    "analyse e4 e5 --depth 2 --multipv 2",
    "analyse f3 e5 g4 --mate 1",
    "tune --out new.json --only reduction_* --nodes 50 --games 2 --jobs 1",
    "train human games.pgn --out new.human --positions 64",
    "analyse e4 e5 Bc4 Nc6 Qh5 --depth 2 --explain",
    "review game.pgn --depth 2",
    "tree --values [[3,12],[2,4]] --deepen",
    "tree --game dice --depth 2",
    "tree --game tictactoe --algorithm mcts --playouts 5",
    "tree e4 d5 --depth 1 --quiescence",
    "tree --savings --depth 2",
    "perft --depth 2 --divide --verify",
    "perft counts.epd --depth 2",
    "suite problems.epd --depth 2",
    "bench --depth 1",
    "match zermelo zermelo --depth 1 --hash 1 --games 2 --resign 200,1 --sprt 0,5 --openings openings.epd",
    "train generate data --shards 1",
    "train network data --out new.nnue --positions 4 --batch 4 --width 128 --threads 1",
    "train terms data --out new.txt --positions 100 --rounds 1",
    "train chances match.pgn",
]
# Only Zermelo makes these.
NO_CONSTRUCTOR = ("Analysis", "Trace")


def flags(command):
    """Each flag in the help, with `=1` if it takes a value."""
    with mock.patch.dict(os.environ, COLUMNS="300"):
        words = sorted(set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", run(*command.split(), "--help").output)))
    forms = (
        [form for form in (word, f"{word}=1") if not run(*command.split(), "--help", form).status] for word in words
    )
    return " ".join(found[0] for found in forms if found)


def members(cls):
    """Its own public members that the manual names, or that stand in for python-chess's."""
    ours = [base for base in cls.__mro__ if base.__module__.startswith(("engine", "zermelo"))]
    theirs = {name for base in cls.__mro__ if base.__module__.startswith("chess") for name in vars(base)}
    names = {name for base in ours for name in vars(base) if not name.startswith("_")}
    return sorted(
        name for name in names if name in theirs or issubclass(cls, enum.Enum) or re.search(rf"[`.]{name}\b", MANUAL)
    )


def names(module):
    found = {}
    for name in importlib.import_module(module).__all__:
        value = getattr(importlib.import_module(module), name)
        is_class = inspect.isclass(value)
        made = is_class and not (
            name in NO_CONSTRUCTOR or issubclass(value, enum.Enum) or vars(value).get("_is_protocol")
        )
        found[f"{module}:{name}"] = " ".join(surface.parameters(value)) if made or inspect.isfunction(value) else None
        for member in members(value) if is_class else ():
            method = getattr(value, member)
            found[f"{module}:{name}.{member}"] = (
                " ".join(surface.parameters(method)) if inspect.isroutine(method) else None
            )
    return found


def compressible_network():
    """Four king buckets in format 1. Its columns repeat, and training keeps them so, which makes the files small."""
    random = np.random.default_rng(0)
    inputs = random.integers(-2, 3, (4 * 768 + 1, 5)) * 16
    rows = np.vstack([inputs, random.integers(-4, 5, (16, 5))])[:, np.arange(128) % 4]
    buckets = bytes([0, 0, 1, 1] + [2] * 4 + [3] * 24)
    checked = struct.pack("<I32s140s", 128, buckets, b"") + rows.astype("<i2").tobytes() + bytes(32)
    return b"ZERMNNUE" + struct.pack("<II", 1, zlib.crc32(checked)) + checked


def interrupt_training():
    """On a clock that races, every step is saved. Ctrl-C comes just after the third checkpoint."""
    replace, saved = os.replace, itertools.count(1)

    def replace_and_interrupt(source, target):
        replace(source, target)
        if next(saved) == 3:
            raise KeyboardInterrupt

    with (
        mock.patch("time.monotonic", itertools.count(step=100).__next__),
        mock.patch("os.replace", replace_and_interrupt),
    ):
        assert run(*TRAINING.split()).status == 130


class RepeatingGenerator(np.random.Generator):
    """Its normal deviates repeat, which makes a model that starts from them compressible."""

    def standard_normal(self, size, dtype=np.float64):
        return np.resize(super().standard_normal(4, dtype), size)

    def normal(self, loc, scale, size):
        return loc + scale * self.standard_normal(size)


def interrupt_review():
    """Ctrl-C comes as the first game is printed. The journal names the file by its path, for which FILE stands."""
    with mock.patch.dict(os.environ, XDG_STATE_HOME=os.getcwd()):
        whole = result_of(*REVIEW.split())
        with mock.patch("zermelo.cli.review.show", side_effect=KeyboardInterrupt):
            assert run(*REVIEW.split()).status == 130
    with contextlib.closing(sqlite3.connect("zermelo/reviews.sqlite", isolation_level=None)) as journal:
        assert journal.execute("UPDATE games SET file = 'FILE'").rowcount == 1
        journal.execute("VACUUM INTO 'reviews.sqlite'")
    return {"command": REVIEW, "kept": 1, "moves": [len(game["moves"]) for game in whole["games"]]}


@mock.patch("numpy.random.default_rng", lambda seed: RepeatingGenerator(np.random.PCG64(seed)))
def write_files(folder):
    """Return what the release reads from them."""
    Path("start.nnue").write_bytes(compressible_network())
    result_of(*shlex.split("train generate data --shards 1 --shard-size 800"))
    result_of(
        *shlex.split("train network data --start start.nnue --out network.nnue --positions 8 --batch 4 --rate 0.2")
    )
    result_of(*shlex.split("train terms data --out terms.txt --positions 400 --rounds 1"))
    interrupt_training()
    run(*shlex.split("play --elo 900 --colour black --clock 90+30 --pgn saved.pgn d4"), typed="Nf6\nquit\n")
    match = result_of(*MATCH.split(), "--games", 4, "--pgn", "match.pgn")
    result_of("train", "human", *8 * ["games.pgn"], "--out", "model.human", "--passes", 100)
    review, tuning = interrupt_review(), result_of(*TUNING.split(), "--games", 4)
    for name in ("data/00000000.shard", "network.nnue", "resumed.nnue.checkpoint", "model.human", "reviews.sqlite"):
        (folder / f"{Path(name).name}.xz").write_bytes(lzma.compress(Path(name).read_bytes(), preset=9))
    for name in ("terms.txt", "saved.pgn", "match.pgn", "run.json", "run.html"):
        shutil.copy(name, folder)
    return {
        "network_scores": surface.network_scores("network.nnue"),
        "terms_scores": surface.terms_scores("terms.txt"),
        "training": {"command": TRAINING, "step": 3, **result_of(*TRAINING.split())},
        "resumed_scores": surface.network_scores("resumed.nnue"),
        "human_chances": surface.human_chances("model.human"),
        "review": review,
        "tuning": {"command": TUNING, "result": tuning},
        "match": {"command": MATCH, **{key: match[key] for key in ("wins", "draws", "losses", "pairs")}},
    }


def main():
    folder = Path(__file__).resolve().parent / sys.argv[1]
    folder.mkdir()
    promised = {
        "flags": {command: flags(command) for command in COMMANDS},
        "uci_options": surface.uci_options(),
        "names": names("zermelo") | names("zermelo.textbook"),
    }
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name, text in surface.INPUTS.items():
            Path(name).write_text(text)
        promised["files"] = write_files(folder)
        promised["json_keys"] = {
            command: " ".join(sorted(surface.key_paths(result_of(*command.split())))) for command in JSON_COMMANDS
        }
    sections = (
        f'"{title}": {{\n'
        + ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in rows.items())
        + "\n}"
        for title, rows in promised.items()
    )
    (folder / "promised.json").write_text("{\n" + ",\n".join(sections) + "\n}\n")


if __name__ == "__main__":
    main()
