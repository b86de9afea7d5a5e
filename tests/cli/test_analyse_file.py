import csv
import gzip
import json
import re
import shlex
import signal
import subprocess
from pathlib import Path

import chess
import pytest
from chess.engine import Limit

import zermelo
from tests.processes import ZERMELO
from tests.terminal import Terminal
from zermelo.api.many import Analyser
from zermelo.cli.main import invoke

MANUAL = (Path(__file__).parents[2] / "docs" / "analyse.md").read_text("utf-8")
MATE_FOR_BLACK = "r3k3/8/8/8/8/8/5PPP/6K1 b - - 0 1"
QUEEN_DOWN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR b KQkq - 0 1"
STALEMATE = "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"
POSITIONS = f'# A title\n{MATE_FOR_BLACK} id "one, \\"two\\"";\n8/8/8/8/8/8/8/K7 w - -\n{QUEEN_DOWN}\n{STALEMATE}\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def labelled(text, *flags):
    Path("in.txt").write_text(text, encoding="utf-8")
    assert invoke(["analyse", "in.txt", "--csv", "out.csv", "--nodes", "800", "--jobs", "1", *flags]) == 0
    with open("out.csv", encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table))


def test_each_position_gets_a_row_and_a_bad_one_is_named(capsys):
    mate, queen_down, stalemate = labelled(POSITIONS, "--json")
    output, errors = capsys.readouterr()
    assert [json.loads(output)[key] for key in ("positions", "skipped")] == [3, 1]
    assert errors == "warning: in.txt, line 3: the position cannot arise in play: a king is missing\n"
    assert list(mate) == ["fen", "move", "cp", "mate", "depth", "nodes", "pv", "id"]
    assert [mate[key] for key in ("fen", "move", "cp", "mate", "id")] == [
        MATE_FOR_BLACK,
        "a8a1",
        "",
        "-1",
        'one, "two"',
    ]
    assert list(stalemate.values()) == [STALEMATE, "", "0", "", "0", "0", "", ""]
    (info,) = zermelo.analyse_many([chess.Board(QUEEN_DOWN)], Limit(nodes=800))
    assert int(queen_down["cp"]) == info["score"].white().score() < -300
    assert queen_down["pv"].split() == [move.uci() for move in info["pv"]]
    assert (int(queen_down["depth"]), int(queen_down["nodes"])) == (info["depth"], info["nodes"])


def test_a_game_gives_each_position_of_its_main_line_whatever_the_jobs(capsys):
    games = "1. f3 e5 (1... d5) 2. g4 Qh4# 0-1\n\n1. e4 e4 *\n\n1. e4 -- 2. d4 *\n"
    rows = labelled(games)
    assert [row["id"] for row in rows] == [
        f"game {game} ply {ply}" for game, plies in ((1, 5), (3, 4)) for ply in range(plies)
    ]
    assert [(row["move"], row["mate"]) for row in rows[3:5]] == [("d8h4", "-1"), ("", "0")]
    output, errors = capsys.readouterr()
    assert "line 3: game 2" in errors
    assert output == "9 positions analysed, 1 game skipped. Wrote out.csv.\n"
    assert labelled(games, "--jobs", "2") == rows


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+A1", "'+A1"),
        ("-2+3", "'-2+3"),
        ("@SUM(A1)", "'@SUM(A1)"),
        (" =1+1", "' =1+1"),
        ("a;=1+1", "a;'=1+1"),
        ("WAC.001 e=mc2", "WAC.001 e=mc2"),
    ],
)
def test_a_name_that_a_spreadsheet_would_run_stays_text(name, cell):
    assert labelled(f'{QUEEN_DOWN} id "{name}";')[0]["id"] == cell


def test_its_own_table_can_be_analysed_again():
    rows = labelled(POSITIONS)
    assert labelled(Path("out.csv").read_text()) == rows


@pytest.mark.parametrize(
    ("table", "name"),
    [
        ("id,FEN,rating\n7,{fen},1500\n,,\n8,,1500\n", "7"),
        ('Positions\n\nfen;eval\n"{fen}";0,5\n"8/8";1\n', ""),
        ("note\tFEN\tID\n\t{fen}\tx\nno\tposition\ty\n", "x"),
        ("00sHx,{fen},a8a1 g1f1,1760\n00sJ9,8/8/8/8/8/8/8/8 w - - 0 1,a8a1 g1f1,900\n", "00sHx"),
    ],
)
def test_a_table_is_read_by_its_headings_and_a_row_without_a_position_is_named(capsys, table, name):
    (row,) = labelled(table.format(fen=MATE_FOR_BLACK))
    assert (row["fen"], row["id"]) == (MATE_FOR_BLACK, name)
    (warning,) = capsys.readouterr().err.splitlines()
    assert f"line {table.count(chr(10))}: " in warning


@pytest.mark.parametrize("command", re.findall(r"^zermelo (analyse .*--(?:csv|pgn) .*)", MANUAL, re.MULTILINE))
def test_the_manuals_commands_write_what_they_say(command, capsys):
    Path("positions.epd").write_text(POSITIONS)
    Path("games.pgn").write_text("1. e4 e5 *")
    arguments = shlex.split(command)
    assert invoke(arguments) == 0
    out = arguments[arguments.index("--csv" if "--csv" in arguments else "--pgn") + 1]
    written = capsys.readouterr().out if out == "-" else Path(out).read_text()
    assert (written.count("[%eval") if out.endswith(".pgn") else len(written.splitlines()) - 1) == 3


def test_it_works_in_a_pipe():
    command = [*ZERMELO, "analyse", "-", "--csv", "-", "--depth", "2", "--jobs", "1"]
    ended = subprocess.run(command, input=POSITIONS, capture_output=True, text=True, check=True)
    assert [row["fen"] for row in csv.DictReader(ended.stdout.splitlines())] == [MATE_FOR_BLACK, QUEEN_DOWN, STALEMATE]
    assert ended.stderr.endswith("3 positions analysed, 1 position skipped.\n")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("in.epd", "add --csv"),
        ("--csv out.csv", "one file"),
        ("missing.epd --csv out.csv", "missing.epd"),
        ("bad.epd --csv out.csv --jobs 1", "a king is missing"),
        ("in.epd --csv in.epd", "the same file"),
        ("in.epd --csv out.csv --mate 2", "--mate is for one position"),
        ("in.epd --csv out.csv --infinite", "--infinite is for one position"),
        ("in.epd --csv out.csv --option Hush=1", "Hush"),
        ("in.epd --csv - --json", "cannot share"),
        ("in.epd --csv - --resume", "a pipe cannot be read again"),
        ("in.epd --csv out.csv --resume", "no unfinished run"),
        ("in.epd --csv out.csv --encoding klingon", "klingon"),
        ("e4 --resume", "--resume is for a file"),
        ("e4 --jobs 2", "--jobs is for a file"),
    ],
)
def test_bad_input_gets_one_line_and_no_file_is_touched(capsys, arguments, words):
    files = {"in.epd": POSITIONS, "bad.epd": "8/8/8/8/8/8/8/K7 w - -\n", "out.csv": "earlier"}
    for name, text in files.items():
        Path(name).write_text(text)
    assert invoke(["analyse", *arguments.split()]) == 2
    output, errors = capsys.readouterr()
    assert (output, errors.count("\n"), words in errors) == ("", 1, True)
    assert {path.name: path.read_text() for path in Path().iterdir()} == files


@pytest.mark.parametrize("stop", ["Ctrl-C", "SIGTERM", "SIGKILL"])
def test_a_terminal_shows_a_bar_a_second_run_is_refused_and_a_stop_keeps_the_rows(tmp_path, capsys, stop):
    Path("in.epd").write_text(f"{STALEMATE}\n" + f"{QUEEN_DOWN}\n" * 40)
    with Terminal(["analyse", "in.epd", "--csv", "out.csv", "--time", "1000", "--jobs", "1"], tmp_path) as terminal:
        terminal.wait_until(lambda: "1/41" in terminal.text)
        for flags in [], ["--resume"]:
            assert invoke(["analyse", "in.epd", "--csv", "./out.csv", "--time", "1000", "--jobs", "1", *flags]) == 2
            assert "another run is writing it" in capsys.readouterr().err
        if stop == "Ctrl-C":
            terminal.type("\x03")
            assert terminal.exit_status() == 130
        else:
            terminal.process.send_signal(signal.Signals[stop])
            assert terminal.exit_status() != 0
    lock = ["out.csv.lock"] * (stop == "SIGKILL")
    assert sorted(path.name for path in Path().iterdir()) == ["in.epd", "out.csv", "out.csv.journal", *lock]
    assert Path("out.csv").read_text().splitlines()[1:] == [f"{STALEMATE},,0,,0,0,,"]
    assert invoke(["analyse", "in.epd", "--csv", "out.csv", "--depth", "1", "--jobs", "1"]) == 0
    assert sorted(path.name for path in Path().iterdir()) == ["in.epd", "out.csv"]


GAMES = "1. e4 e4 *\n\n1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 *\n"
RUN = ["analyse", "in.txt", "--csv", "out.csv", "--nodes", "800", "--jobs", "1"]


@pytest.fixture
def searched(monkeypatch):
    """The boards that have been searched. Ctrl-C comes when it is as long as its `most`."""

    class Searched(list):
        most = None

    def search(analyser, board, real=Analyser.__call__):
        if len(boards) == boards.most:
            raise KeyboardInterrupt
        boards.append(board)
        return real(analyser, board)

    boards = Searched()
    monkeypatch.setattr(Analyser, "__call__", search)
    monkeypatch.setattr("zermelo.analysis.table.PROCESS_BATCH_SECONDS", 0)
    return boards


def stop_after(searched, positions, *flags):
    searched.clear()
    searched.most = positions
    assert invoke([*RUN, *flags]) == 130
    searched.clear()
    searched.most = None


@pytest.mark.parametrize(("text", "count"), [(POSITIONS, 3), (GAMES, 8)])
def test_a_run_that_is_stopped_twice_ends_as_an_unbroken_one_and_repeats_no_search(searched, capsys, text, count):
    whole = labelled(text, "--resume")
    summary = capsys.readouterr()
    stop_after(searched, 1)
    stop_after(searched, 1, "--resume")
    assert len(Path("out.csv").read_text().splitlines()) == 3
    capsys.readouterr()
    assert labelled(text, "--resume") == whole
    assert (len(searched), capsys.readouterr()) == (count - 2, summary)
    assert sorted(path.name for path in Path().iterdir()) == ["in.txt", "out.csv"]


@pytest.mark.parametrize("name", ["out.csv", "out.csv.journal"])
@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data.replace(b"ply 1", b"ply 7")])
def test_a_cut_or_damaged_file_of_a_stopped_run_does_not_reach_the_table(searched, name, damage):
    whole = labelled(GAMES)
    stop_after(searched, 4)
    Path(name).write_bytes(damage(Path(name).read_bytes()))
    assert labelled(GAMES, "--resume") == whole


@pytest.mark.parametrize(
    ("text", "flags", "words"),
    [
        (GAMES, "--nodes 900", "--nodes was 800 and is now 900"),
        (GAMES, "--chess960", "--chess960"),
        (GAMES, "--multipv 2", "--multipv"),
        (GAMES, "--hash 2", "option hash"),
        (GAMES.replace("Ng1 *", "e4 *"), "", "the input"),
    ],
)
def test_another_run_is_not_resumed_and_its_rows_stay(searched, capsys, text, flags, words):
    Path("in.txt").write_text(GAMES)
    stop_after(searched, 2)
    Path("in.txt").write_text(text)
    files = {path: path.read_bytes() for path in Path().iterdir()}
    assert invoke([*RUN, "--resume", *flags.split()]) == 2
    assert words in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == files


def test_a_cut_archive_gives_the_rows_that_were_read_and_fails(capsys):
    lines = "".join(f'{STALEMATE} id "{number}";\n' for number in range(900))
    Path("in.txt").write_bytes(gzip.compress(lines.encode(), compresslevel=0)[:-5000])
    assert invoke(RUN) == 1
    assert "in.txt is cut short" in capsys.readouterr().err
    names = [row["id"] for row in csv.DictReader(Path("out.csv").read_text().splitlines())]
    assert len(names) > 500 and names == [str(number) for number in range(len(names))]


def test_an_encoding_can_be_named():
    Path("in.txt").write_text(f'{STALEMATE} id "Пат";', encoding="cp1251")
    assert invoke([*RUN, "--encoding", "windows-1251"]) == 0
    assert Path("out.csv").read_text("utf-8").endswith(",Пат\n")


def test_a_tables_own_columns_are_kept_and_stay_text():
    table = f'Player;fen;move;eval;=note;note;note\n"Tal; M.";{QUEEN_DOWN};e7e5;-0,5;=1+1;"a\nb";c\n'
    (row,) = rows = labelled(table)
    assert dict(list(row.items())[8:]) == {
        "Player": "Tal; M.",
        "input_move": "e7e5",
        "eval": "-0,5",
        "'=note": "'=1+1",
        "note": "a\nb",
        "input_note": "c",
    }
    assert labelled(Path("out.csv").read_text()) == rows


def test_joined_tables_keep_each_cell_under_its_heading():
    rows = labelled(f"fen,a,b\n{STALEMATE},1,2\nb,fen,c\n3,{STALEMATE},4\n")
    assert [(row["a"], row["b"], row.get(None)) for row in rows] == [("1", "2", None), ("", "3", ["4"])]


def test_multipv_gives_a_row_for_each_line_best_first_for_the_side_to_move():
    white = chess.Board(MATE_FOR_BLACK).mirror().fen()
    rows = labelled(f"fen,tag\n{MATE_FOR_BLACK},a\n{white},b\n{STALEMATE},c\n", "--multipv", "2")
    assert [row["tag"] + row["multipv"] for row in rows] == ["a1", "a2", "b1", "b2", "c1"]
    assert [row["mate"] for row in rows] == ["-1", "", "1", "", ""]
    assert int(rows[1]["cp"]) < 0 < int(rows[3]["cp"]) and rows[0]["move"] != rows[1]["move"]


def test_a_fault_beside_the_main_line_is_named_once_and_the_game_is_analysed(capsys):
    assert len(labelled("1. e4 {good}} e5 *")) == 3
    assert capsys.readouterr().err.count("warning: in.txt, line 1") == 1
