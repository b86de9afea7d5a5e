"""What a program can see of Zermelo, asked through its public commands and names alone."""

import contextlib
import inspect
import io
import json
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import chess.engine
import chess.pgn

import engine
import zermelo

# Objects whose keys are data.
MAPPINGS = ("divide", "endings", "options", "tags")
LITERALS = (bool, int, float, str, tuple, type(None))
INPUTS = {
    "counts.epd": "4k3/8/8/8/8/8/8/4K2R w K - ;D1 15 ;D2 67\n4k3/8/8/8/8/8/8/4K3 w - -\n8/8 w - - ;D1 1\n",
    "problems.epd": '6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; id "mate";\n8/8 w - - bm e4;\n',
    "game.pgn": '[White "A"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n',
    "games.pgn": "".join(
        f'[White "A"]\n[WhiteElo "1200"]\n[BlackElo "1800"]\n\n{moves}\n\n'
        for moves in ("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0", "1. d4 e5 2. dxe5 Qh4 3. Nf3 Qg5 4. Bxg5 f6 1-0")
    ),
    "openings.epd": "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -\n8/8 w - -\n",
}
# Quiet positions with each side's king in each of the four king buckets, and few or many pieces.
POSITIONS = (
    "r1bq1rk1/ppp1bppp/2n1pn2/8/2BP4/2N1PN2/PP3PPP/R1BQ1RK1 b - - 0 8",
    "r2qk2r/ppp2ppp/3p1n2/2b1p3/2P1P3/P2P1N2/1P2BPPP/R1BQK2R w KQkq - 0 9",
    "3r4/1pq1kp2/2pp1p1r/4p2p/p1P1P2P/P2RP1P1/1PQ1B3/5R1K w - - 0 30",
    "2kr3r/ppp2ppp/2n5/8/8/2N1B3/PPP2PPP/R4RK1 b - - 0 15",
    "2r3k1/1b3ppp/p3p3/1p6/8/P4N1P/1P2KPP1/3R4 w - - 0 26",
    "2r5/pp3pp1/2n1k2p/8/8/1P1BK1P1/P2Q1P1P/8 b - - 0 33",
)


class Ended(NamedTuple):
    status: int
    output: str
    errors: str


def run(*arguments, typed=""):
    """The `zermelo` command, in this process so that its libraries are imported once."""
    output, errors = io.StringIO(), io.StringIO()
    with (
        mock.patch.multiple(sys, argv=["zermelo", *map(str, arguments)], stdin=io.StringIO(typed)),
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(errors),
    ):
        try:
            runpy.run_module("engine", run_name="__main__")
        except SystemExit as stop:
            return Ended(stop.code, output.getvalue(), errors.getvalue())
    raise AssertionError("the command gave no exit status")


def result_of(*arguments):
    ended = run(*arguments, "--json")
    assert ended.status in (0, 1), ended.errors
    return json.loads(ended.output)


def key_paths(value, path=""):
    """Such as `lines[].score.cp`, for every key in a JSON value."""
    if isinstance(value, list):
        return {found for item in value for found in key_paths(item, f"{path}[]")}
    if not isinstance(value, dict) or path.endswith(MAPPINGS):
        return set()
    path = path.replace(".children[]", "")  # every node of a tree is alike
    paths = {f"{path}.{key}".lstrip("."): item for key, item in value.items()}
    return {*paths, *(found for inner, item in paths.items() for found in key_paths(item, inner))}


def uci_options():
    with chess.engine.SimpleEngine.popen_uci([sys.executable, "-m", "engine"], timeout=120) as client:
        return {name: [option.type, option.default, option.min, option.max] for name, option in client.options.items()}


def parameters(function):
    """Such as `["board", "depth=None", "*", "info=..."]`. A default that is no plain value is written as dots."""
    words = []
    for parameter in inspect.signature(function).parameters.values():
        stars = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "")
        if parameter.kind is parameter.KEYWORD_ONLY and not any(word.startswith("*") for word in words):
            words.append("*")
        shown = repr(parameter.default) if type(parameter.default) in LITERALS else "..."
        words.append(stars + parameter.name + ("" if parameter.default is parameter.empty else f"={shown}"))
    return words


def network_scores(network):
    flags = ["--explain", "--depth", 1, "--option", f"EvalFile={network}"]
    return [result_of("analyse", fen, *flags)["explanation"]["network_score"] for fen in POSITIONS]


def human_chances(model):
    """In the first positions of a game that the model has learnt by heart."""
    game = chess.pgn.read_game(io.StringIO(INPUTS["games.pgn"]))
    boards = [game.board(), *(node.board() for node in game.mainline())][:5]
    found = (zermelo.human_moves(board, 1500, model=model) for board in boards)
    return [{move.uci(): round(chance, 3) for move, chance in chances.items()} for chances in found]


def terms_scores(terms):
    """The lead in material, by a copy of the engine that has these terms in place of its own."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(Path(engine.__file__).parent, Path(folder, "engine"))
        shutil.copy(terms, next(Path(folder).rglob("weights.txt")))
        typed = "setoption name Use NNUE value false\n" + "".join(f"position fen {fen}\neval\n" for fen in POSITIONS)
        ended = subprocess.run(
            [sys.executable, "-m", "engine"], cwd=folder, input=typed, capture_output=True, text=True
        )
    assert (ended.returncode, ended.stderr) == (0, "")
    return [float(score) for score in re.findall(r"(?im)^material.* ([+-]?[\d.]+)\s*$", ended.stdout)]
