"""What particular clients send and need, and the commands for a person at the prompt."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import chess
import chess.engine
import pytest

import engine
from tests.processes import PATIENCE_SECONDS, ZERMELO
from tests.uci.client import Client, notices, played

SCRIPT = Path(__file__).parents[2] / "uci_main.py"


@pytest.fixture
def driven():
    with chess.engine.SimpleEngine.popen_uci(ZERMELO, timeout=PATIENCE_SECONDS) as process:
        yield process


def test_the_answer_names_a_reply_to_ponder_on(zermelo):
    _, move, keyword, reply = zermelo.search("depth 6").lines[-1].split()
    assert keyword == "ponder"
    assert chess.Move.from_uci(reply) in played(move).legal_moves


def test_python_chess_can_ponder_through_hits_and_misses(driven):
    board = chess.Board()
    for turn in range(8):
        result = driven.play(board, chess.engine.Limit(white_clock=0.5, black_clock=0.5, depth=8), ponder=True)
        board.push(result.move)
        board.push(result.ponder if turn % 2 and result.ponder else next(iter(board.legal_moves)))
        if board.is_game_over():
            break
    assert len(board.move_stack) >= 6


def test_python_chess_gets_no_move_for_no_root_moves(driven):
    assert driven.play(chess.Board(), chess.engine.Limit(depth=2), root_moves=[]).move is None


def test_the_defaults_of_lichess_bot_give_a_move(driven):
    driven.configure({"Move Overhead": 100, "Threads": 4, "Hash": 32, "SyzygyPath": "./syzygy/", "UCI_ShowWDL": True})
    limit = chess.engine.Limit(white_clock=0.001, black_clock=60, white_inc=0, black_inc=0)
    result = driven.play(chess.Board(), limit, info=chess.engine.INFO_ALL)
    assert result.move == result.info["pv"][0]
    assert result.info["wdl"].white().total() == 1000


def test_standard_chess_is_played_with_the_settings_of_nibbler(zermelo):
    assert zermelo.set("UCI_Chess960", "true") + zermelo.set("Move Overhead", 0) == ""
    moves = "e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1h1"
    zermelo.send(f"position startpos moves {moves}", "go nodes 1000 searchmoves e8h8")
    assert zermelo.answer(played(moves, chess960=True)).move == "e8h8"


def test_bench_ends_with_the_same_count_whatever_came_before(zermelo):
    zermelo.send("bench", "setoption name Hash value 2", "setoption name Threads value 2", "go depth 5", "bench")
    first, second = (re.fullmatch(r"(\d+) nodes \d+ nps", last_of_bench(zermelo)) for _ in range(2))
    assert first[1] == second[1]


def last_of_bench(zermelo):
    while (line := zermelo.until(" nps")[-1]).startswith("info"):
        continue
    return line


def test_perft_gives_a_line_for_each_move_and_the_total(zermelo):
    zermelo.send("position startpos moves e2e4", "go perft 2")
    *moves, blank, total = zermelo.until("Nodes searched")
    replies = [move.uci() for move in played("e2e4").legal_moves]
    assert sorted(moves) == sorted(f"{move}: {played(f'e2e4 {move}').legal_moves.count()}" for move in replies)
    assert (blank, total) == ("", "Nodes searched: 600")


def test_perft_can_be_stopped_and_refuses_a_depth_out_of_range(zermelo):
    zermelo.send("go perft 20", "stop", "go perft 0")
    assert "stopped" in notices(zermelo.until("info"))
    assert "from 1 to" in notices(zermelo.until("info"))


def test_d_draws_the_board_as_python_chess_does(zermelo):
    said = zermelo.ask("position startpos moves e2e4 f7f6 d1h5", "d")
    rows = [" ".join(cell.strip() or "." for cell in line.split("|")[1:9]) for line in said[1:17:2]]
    assert rows == str(played("e2e4 f7f6 d1h5")).splitlines()
    assert said[-1] == "Checkers: h5"
    assert "Black to move: check" in said


@pytest.mark.parametrize("turn", "wb")
def test_eval_is_from_the_side_of_white(zermelo, turn):
    said = zermelo.ask(f"position fen 4k3/pppp4/8/8/8/8/PPPP4/Q3K3 {turn} - - 0 1", "eval")
    material = next(line for line in said if line.startswith("material"))
    assert float(material.split()[3]) > 2 and float(said[-2].split()[2]) > 2


def test_help_names_the_commands(zermelo):
    assert {"position", "go", "stop", "perft", "d", "eval", "bench", "quit"} <= set(
        " ".join(zermelo.ask("help")).split()
    )


def test_the_script_speaks_uci():
    with Client([sys.executable, SCRIPT]) as zermelo:
        assert zermelo.ask("uci")[-1] == "uciok"


def test_nothing_heavy_is_imported_before_readyok():
    report = "import sys; from engine.uci import serve; serve(); print(*sys.modules)"
    said = subprocess.run([sys.executable, "-c", report], input="uci\nisready\n", capture_output=True, text=True)
    assert "readyok" in said.stdout
    assert {"numpy", "chess", "typer", "rich", "asyncio", "dataclasses", "ctypes"}.isdisjoint(said.stdout.split())


@pytest.mark.parametrize("package", ["zermelo", "engine"])
def test_either_package_runs_as_the_whole_command(package):
    command = [sys.executable, "-X", "importtime", "-m", package]
    said = subprocess.run(command, input="uci\nisready\n", capture_output=True, text=True)
    assert (said.returncode, said.stdout.splitlines()[-1]) == (0, "readyok")
    imported = set(re.findall(r"\| +(\S+)$", said.stderr, re.MULTILINE))
    assert "engine.uci" in imported
    assert imported.isdisjoint({"numpy", "chess", "typer", "rich"})
    counted = subprocess.run([*command, "perft", "--depth", "3", "--json"], capture_output=True, text=True)
    assert '"nodes": 8902' in counted.stdout


@pytest.mark.parametrize("arguments", [[], ["bench", "--depth", "1"]], ids=["uci", "command"])
@pytest.mark.parametrize("name", ["endings.bitbases", "default.nnue"])
def test_a_damaged_file_of_the_package_is_named_in_one_line(name, arguments):
    other_file = (
        "import engine.files as files, engine.__main__ as command; read = files.BinaryFormat.read;"
        "files.BinaryFormat.read = lambda self, path, *rest:"
        f" read(self, command.__file__ if str(path).endswith({name!r}) else path, *rest);"
        "command.main()"
    )
    result = subprocess.run([sys.executable, "-c", other_file, *arguments], input="", capture_output=True, text=True)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 2 and "cannot load the" in line


def test_an_unbuilt_checkout_says_in_one_line_how_to_build(tmp_path):
    unbuilt = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__", "*.nnue")
    shutil.copytree(Path(engine.__file__).parent, tmp_path / "engine", ignore=unbuilt)
    shutil.copy(SCRIPT, tmp_path)
    result = subprocess.run([sys.executable, "-S", tmp_path / SCRIPT.name], input="", capture_output=True, text=True)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 2
    assert "pip install -e" in line
