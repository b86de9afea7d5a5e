"""The frame round every subcommand: finds it, runs it, and turns whatever ends it into an exit status."""

import difflib
import importlib
import os
import sys
import warnings
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from typing import Any, NoReturn

import typer

from engine import __version__
from engine.errors import BAD_INPUT, INTERRUPTED, InputError
from engine.interrupts import safe_interrupts
from zermelo.cli.output import complain
from zermelo.cli.streams import prepare_streams
from zermelo.formats.session import reading_session
from zermelo.formats.shell import unescaped

CHECK_FAILED = 1
# What a shell reports for a program that SIGPIPE ended.
READER_GONE = 141

# Written out, so that listing the commands imports none of them. Each indented line is a module of this package.
OVERVIEW = """\
Usage: zermelo [COMMAND] [ARGUMENTS]...

Zermelo is a chess engine. With no command it speaks UCI, for a GUI or a match runner.

For players and students:
  app         Play, analyse, keep your games and practise, in your browser.
  play        Play a game in the terminal.
  analyse     Show the best lines in a position, and why, or label a file of positions.
  review      Judge each move of each game in a PGN file.
  import      Add games to your library, from files, Lichess or Chess.com.
  export      Write your library as PGN, with its reviews, or its puzzles.
  tree        Show a textbook search step by step.
  tablebases  Check a folder of Syzygy tables for damage.

For engine authors:
  match       Play two UCI engines against each other.
  suite       Run tactical suites.
  perft       Count the move paths from a position, or check a file of counts.
  bench       Run a fixed search and report its nodes and speed.
  tune        Tune the search's numbers by self-play.
  train       Make training data, and fit the network and the other models.

`zermelo COMMAND --help` describes a command, and `zermelo --version` prints the version."""
COMMANDS = [line.split()[0] for line in OVERVIEW.splitlines() if line.startswith(" ")]
MODULES = {"import": "import_games"}  # for a command whose name Python keeps for itself
HELP_FLAGS = ["--help", "-h"]


def run() -> NoReturn:
    """Run the subcommand named on the command line, and exit with its status."""
    prepare_streams()
    warnings.filterwarnings("ignore", module="distributed")
    sys.exit(invoke(sys.argv[1:]))


def invoke(arguments: Sequence[str]) -> int:
    """Run a command line, given without the program's name, and return its exit status."""
    with reading_session() as session:
        status = _status_of(arguments)
    for cut in sorted(session.cuts):
        complain(cut)
    return status or (CHECK_FAILED if session.cuts else 0)


def _status_of(arguments: Sequence[str]) -> int:
    try:
        try:
            with safe_interrupts(on_kill=True):
                _dispatch(*unescaped(arguments))
            return 0
        finally:
            sys.stdout.flush()
    except typer.Exit as stop:
        return stop.exit_code
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes stdout once more as it exits, and would complain of the closed pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return READER_GONE
    except typer.TyperException as error:
        complain(error.format_message())
    except (InputError, BrokenExecutor) as error:
        complain(str(error))
    except OSError as error:
        cause = error.strerror or str(error) or type(error).__name__
        complain(f"{error.filename}: {cause}" if error.filename else cause)
    except MemoryError:
        complain("out of memory")
    return BAD_INPUT


def _dispatch(word: str = "help", *rest: str) -> None:
    name = word.lower().replace("analyze", "analyse")
    if word in ("--version", "-V"):
        print(f"Zermelo {__version__}")
    elif word == "help" and rest:
        _dispatch(*rest, "--help")
    elif word in ("help", *HELP_FLAGS):
        print(OVERVIEW)
    elif name in COMMANDS:
        module = importlib.import_module(f"zermelo.cli.{MODULES.get(name, name)}")
        if not (app := getattr(module, "app", None)):  # A module has one `command`, or an `app` of several.
            (app := typer.Typer()).command()(module.command)
        command = typer.main.get_command(app)
        _tidy_help(command)
        arguments = list(rest) or (["--help"] if isinstance(command, typer.core.TyperGroup) else [])
        with command.make_context(f"zermelo {name}", arguments, help_option_names=HELP_FLAGS) as context:
            command.invoke(context)
    else:
        near = difflib.get_close_matches(name, COMMANDS, n=1)
        advice = f"did you mean {near[0]!r}?" if near else f"the commands are {', '.join(COMMANDS)}"
        raise InputError(f"no such command: {word!r}; {advice}")


def _tidy_help(command: Any) -> None:
    """Leave out Typer's completion flags, which do not work for a subcommand, and its types, such as `<list[str]>`."""
    command.params = [flag for flag in command.params if flag.name not in ("install_completion", "show_completion")]
    for flag in command.get_params(command.context_class(command, help_option_names=HELP_FLAGS)):
        if getattr(flag, "is_flag", False):
            flag.metavar = ""
        elif flag.param_type_name == "argument":
            flag.display_type_rich = lambda ctx: None
    for subcommand in getattr(command, "commands", {}).values():
        _tidy_help(subcommand)
