import os
import re
import subprocess
import sys
import types

import pytest
import typer

from engine import __version__
from engine.errors import InputError
from tests.processes import ZERMELO
from zermelo.cli import options, output
from zermelo.cli.main import COMMANDS, invoke


@pytest.fixture
def command(monkeypatch):
    """Stands a function in for `zermelo bench`."""

    def install(function):
        app = typer.Typer()
        app.command()(function)
        monkeypatch.setitem(sys.modules, "zermelo.cli.bench", types.SimpleNamespace(app=app))

    return install


def test_the_overview_lists_every_command(capsys):
    assert invoke(["--help"]) == 0
    listed = [line.split()[0] for line in capsys.readouterr().out.splitlines() if line.startswith("  ")]
    assert sorted(listed) == [
        "analyse",
        "app",
        "bench",
        "export",
        "import",
        "match",
        "perft",
        "play",
        "review",
        "suite",
        "tablebases",
        "train",
        "tree",
        "tune",
    ]


def test_players_commands_come_first_and_engine_authors_apart(capsys):
    assert invoke([]) == 0
    players, authors = capsys.readouterr().out.split("For engine authors:")
    assert all(f"  {name} " in players for name in ("play", "analyse", "review"))
    assert all(f"  {name} " in authors for name in ("match", "tune", "train", "perft"))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name, capsys):
    assert invoke([name, "-h"]) == 0
    assert f"zermelo {name}" in capsys.readouterr().out


@pytest.mark.parametrize("name", [*COMMANDS, "train network"])
def test_no_help_shows_pythons_types(name, capsys):
    assert invoke([*name.split(), "--help"]) == 0
    assert re.findall(r"<(?:bool|str|int|float|list)\b", capsys.readouterr().out) == []


def test_the_version_is_printed(capsys):
    assert invoke(["--version"]) == 0
    assert capsys.readouterr().out == f"Zermelo {__version__}\n"


def test_a_misspelt_command_gets_a_suggestion(capsys):
    assert invoke(["mach"]) == 2
    assert capsys.readouterr().err == "error: no such command: 'mach'; did you mean 'match'?\n"


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (InputError("bad [bold]move\n\x1b[2J"), 2, "error: bad [bold]move \\x1b[2J\n"),
        (FileNotFoundError(2, "No such file", "a.pgn"), 2, "error: a.pgn: No such file\n"),
        (typer.Exit(1), 1, ""),
        (KeyboardInterrupt(), 130, ""),
    ],
)
def test_what_ends_a_command_becomes_a_status_and_at_most_one_line(command, capsys, error, status, message):
    def fail():
        raise error

    command(fail)
    assert invoke(["bench"]) == status
    assert tuple(capsys.readouterr()) == ("", message)


@pytest.mark.parametrize("flags", ["--depth 0", "--depth x", "--time nan", "--time -1", "--jobs 0", "--deep", "--time"])
def test_a_bad_flag_is_named_in_one_line(command, capsys, flags):
    def search(depth: options.Depth = None, time: options.Time = None, jobs: options.Jobs = 1):
        pytest.fail("ran")

    command(search)
    assert invoke(["bench", *flags.split()]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert flags.split()[0] in line


def test_of_two_options_with_one_name_the_later_holds():
    assert options.engine_options(2, 16, ["hash = 32", "Path=a=b"]) == {"Threads": "2", "hash": "32", "Path": "a=b"}


def test_a_table_keeps_markup_as_text_and_long_cells_on_one_line(capsys):
    name = "[red]:smile:[/red] " + "long " * 40 + "name"
    output.print_table(["Name", ">Count"], [(name, 7)])
    assert capsys.readouterr().out.splitlines()[-1].split() == [*name.split(), "7"]


def test_a_reader_that_has_gone_ends_the_command_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        ended = subprocess.run([*ZERMELO, "--help"], stdout=pipe, stderr=subprocess.PIPE, check=False)
    assert (ended.returncode, ended.stderr) == (141, b"")
