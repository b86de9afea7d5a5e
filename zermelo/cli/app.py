"""The frame round every subcommand: finds it, runs it, and turns whatever ends it into an exit status."""

import contextlib
import difflib
import importlib
import io
import os
import sys
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from typing import Any, NoReturn

import typer

from engine import __version__
from engine.errors import BAD_INPUT, INTERRUPTED, InputError
from engine.interrupts import safe_interrupts
from zermelo.cli.output import complain

SUCCESS = 0
CHECK_FAILED = 1
# What a shell reports for a program that SIGPIPE ended.
READER_GONE = 141

# The summaries stand here so that listing the commands imports none of them.
COMMANDS = {
    "play": "Play a game in the terminal.",
    "analyse": "Show the best lines in a position, and why, or label a file of positions.",
    "review": "Judge each move of each game in a PGN file.",
    "tree": "Show a textbook search step by step.",
    "perft": "Count the move paths from a position, or check a file of counts.",
    "suite": "Run tactical suites.",
    "tablebases": "Check a folder of Syzygy tables for damage.",
    "bench": "Run a fixed search and report its nodes and speed.",
    "match": "Play two UCI engines against each other.",
    "tune": "Tune the search's numbers by self-play.",
    "train": "Make training data, fit the network, fit the hand-written terms.",
}
SPELLINGS = {"analyze": "analyse"}
HELP_FLAGS = ["--help", "-h"]


def run() -> NoReturn:
    """Run the subcommand named on the command line, and exit with its status."""
    for stream in (sys.stdout, sys.stderr):
        # A player's name that the terminal's encoding lacks must not end a command.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    sys.exit(invoke(sys.argv[1:]))


def invoke(arguments: Sequence[str]) -> int:
    """Run a command line, given without the program's name, and return its exit status."""
    try:
        try:
            with safe_interrupts(on_kill=True):
                return _dispatch(list(arguments))
        finally:
            sys.stdout.flush()
    except typer.Exit as stop:
        return stop.exit_code
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except BrokenPipeError:
        _discard_stdout()
        return READER_GONE
    except typer.TyperException as error:
        complain(error.format_message())
    except InputError as error:
        complain(str(error))
    except OSError as error:
        complain(_describe(error))
    except MemoryError:
        complain("out of memory")
    except BrokenExecutor:
        complain("a worker process was killed, perhaps for lack of memory; try fewer --jobs")
    return BAD_INPUT


def _dispatch(arguments: list[str]) -> int:
    name, *rest = arguments or ["help"]
    if name in ("--version", "-V"):
        print(f"Zermelo {__version__}")
    elif name == "help" and rest:
        return _dispatch([*rest, "--help"])
    elif name == "help" or name in HELP_FLAGS:
        print(_overview())
    else:
        _run_command(_command_meant(name), rest)
    return SUCCESS


def _command_meant(word: str) -> str:
    name = SPELLINGS.get(word.lower(), word.lower())
    if name in COMMANDS:
        return name
    near = difflib.get_close_matches(name, COMMANDS, n=1)
    advice = f"did you mean {near[0]!r}?" if near else f"the commands are {', '.join(COMMANDS)}"
    raise InputError(f"no such command: {word!r}; {advice}")


def _run_command(name: str, arguments: list[str]) -> None:
    command = typer.main.get_command(importlib.import_module(f"zermelo.cli.{name}").app)
    # Typer's completion flags would install completion for a program named after the subcommand.
    command.params = [flag for flag in command.params if flag.name not in ("install_completion", "show_completion")]
    if not arguments and isinstance(command, typer.core.TyperGroup):
        arguments = ["--help"]
    _hide_types(command)
    with command.make_context(f"zermelo {name}", arguments, help_option_names=HELP_FLAGS) as context:
        command.invoke(context)


def _hide_types(command: Any) -> None:
    """Typer's help shows Python's types: `<bool>` after a flag that takes no value, `<list[str]>` after an argument."""
    for flag in command.get_params(command.context_class(command, help_option_names=HELP_FLAGS)):
        if getattr(flag, "is_flag", False):
            flag.metavar = ""
        elif flag.param_type_name == "argument":
            flag.display_type_rich = lambda ctx: None
    for subcommand in getattr(command, "commands", {}).values():
        _hide_types(subcommand)


def _overview() -> str:
    width = max(map(len, COMMANDS))
    return "\n".join(
        [
            "Usage: zermelo [COMMAND] [ARGUMENTS]...",
            "",
            "Zermelo is a chess engine. With no command it speaks UCI, for a GUI or a match runner.",
            "",
            "Commands:",
            *(f"  {name:<{width}}  {summary}" for name, summary in COMMANDS.items()),
            "",
            "`zermelo COMMAND --help` describes a command, and `zermelo --version` prints the version.",
        ]
    )


def _describe(error: OSError) -> str:
    cause = error.strerror or str(error) or type(error).__name__
    return f"{error.filename}: {cause}" if error.filename else cause


def _discard_stdout() -> None:
    """Python flushes stdout once more as it exits, and would complain of the closed pipe."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
