"""UCI engines as users name them: found, started and configured, with a clear error when that fails."""

import contextlib
import difflib
import os
import shlex
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self

import chess.engine

from engine.errors import InputError
from engine.searcher.options import TRUTHS
from zermelo.client.uci import UciClient

OURSELVES = "zermelo"
# Debian installs its engines here, off the PATH of many accounts.
DEBIAN_GAMES = "/usr/games"
# Generous, because an engine may load a large network or clear a large table on a busy machine.
START_SECONDS = 30.0


@dataclass(frozen=True)
class Player:
    """An engine's command and UCI options. It can be pickled, and is looked up on the machine that starts it."""

    command: str = OURSELVES
    options: tuple[tuple[str, str], ...] = ()
    untrusted: frozenset[str] = frozenset()
    """Names of the options that came from a log. Such an option must not be one that could name a file."""

    @classmethod
    def of(cls, command: str, options: Mapping[str, object], untrusted: Iterable[str] = ()) -> Self:
        return cls(command, tuple((name, str(value)) for name, value in options.items()), frozenset(untrusted))

    @property
    def is_zermelo(self) -> bool:
        return self.command.strip().lower() == OURSELVES

    def open(self, import_trace: IO[bytes] | None = None, **defaults: chess.engine.ConfigValue) -> UciClient:
        """Start the engine, and set its options, with those of the defaults that it offers. The caller closes it.

        An engine that is written in Python lists the modules that it imports in `import_trace`.
        """
        with self.explaining_failure(), contextlib.ExitStack() as on_failure:
            arguments, environment = self.launch()
            if import_trace:
                environment = {**(environment or os.environ), "PYTHONVERBOSE": "1"}
            engine = on_failure.enter_context(UciClient(arguments, environment, import_trace))
            engine.send(b"uci\n")
            engine.expect(b"uciok", START_SECONDS)
            offered = {name: value for name, value in defaults.items() if name in engine.options}
            engine.configure(offered | self.configuration(engine.options))
            engine.send(b"isready\n")
            engine.expect(b"readyok", START_SECONDS)
            on_failure.pop_all()
        return engine

    def launch(self) -> tuple[list[str], dict[str, str] | None]:
        """The arguments that start it, and its environment if that is not ours."""
        if self.is_zermelo:
            # -P keeps a user's own engine.py, in the current folder, from hiding the package.
            return [sys.executable, "-P", "-m", "engine"], _environment_of_this_package()
        program, *arguments = self._words()
        return [*self._locate(program), *arguments], None

    def configuration(self, offered: Mapping[str, chess.engine.Option]) -> dict[str, chess.engine.ConfigValue]:
        """Our options, checked against those that the engine offers, in its own spelling and types."""
        by_name = {name.lower(): option for name, option in offered.items()}
        configuration = {}
        for name, value in self.options:
            if option := by_name.get(name.lower()):
                if name in self.untrusted and option.type not in ("spin", "check", "combo"):
                    raise self.error(f"the option {name!r} is not taken from a log; give it on the command line")
                configuration[option.name] = self._value(option, value)
            elif (name.lower(), value) != ("threads", "1"):  # An engine without the option has one thread.
                near = difflib.get_close_matches(name.lower(), by_name, n=1)
                advice = (
                    f"did you mean {by_name[near[0]].name!r}?" if near else f"it has: {', '.join(offered) or 'none'}"
                )
                raise self.error(f"it has no option {name!r}; {advice}")
        return configuration

    @contextlib.contextmanager
    def explaining_failure(self) -> Iterator[None]:
        """Turn a failure to start or configure the engine into an `InputError` that names it."""
        try:
            yield
        except TimeoutError:
            raise self.error(f"no answer within {START_SECONDS:g} seconds; is it a UCI engine?") from None
        except chess.engine.EngineTerminatedError as error:
            raise self.error(f"it ended before it was ready; is it a UCI engine? ({error})") from None
        except chess.engine.EngineError as error:
            raise self.error(str(error)) from None
        except OSError as error:
            raise self.error(f"it cannot be started: {error.strerror or error}") from None

    def error(self, cause: str) -> InputError:
        return InputError(f"engine {self.command!r}: {cause}")

    def _words(self) -> list[str]:
        # A path with spaces in it needs no second pair of quotes.
        if os.path.exists(_file_meant(self.command)):
            return [self.command]
        try:
            if sys.platform == "win32":
                words = [word.strip('"') for word in shlex.split(self.command, posix=False)]
            else:
                words = shlex.split(self.command)
        except ValueError as error:
            raise self.error(str(error).lower()) from None
        if not words:
            raise self.error("the command is empty")
        return words

    def _locate(self, program: str) -> list[str]:
        path = _file_meant(program)
        if found := shutil.which(path, path=os.pathsep.join([*os.get_exec_path(), DEBIAN_GAMES, os.curdir])):
            # To Windows every file is executable, but it reads no script's first line.
            needs_python = sys.platform == "win32" and found.lower().endswith(".py")
            return [sys.executable, found] if needs_python else [os.path.abspath(found)]
        if os.path.isdir(path):
            raise self.error("it is a folder, not a program")
        if not os.path.exists(path):
            raise self.error("no such file" if os.path.dirname(path) else f"not found on PATH or in {DEBIAN_GAMES}")
        if path.endswith(".py"):
            return [sys.executable, path]
        raise self.error("the file is not executable")

    def _value(self, option: chess.engine.Option, text: str) -> chess.engine.ConfigValue:
        if option.is_managed():
            raise self.error(f"the option {option.name!r} is set by the command itself")
        if option.type == "check":
            # python-chess would take any word but "false" for true.
            if text.lower() not in TRUTHS:
                raise self.error(f"the option {option.name!r} is true or false, not {text!r}")
            return TRUTHS[text.lower()]
        choices = {choice.lower(): choice for choice in option.var or ()}
        return option.parse(choices.get(text.lower(), text))


def _file_meant(program: str) -> str:
    path = os.path.expanduser(program)
    return f"{path}.exe" if sys.platform == "win32" and os.path.isfile(f"{path}.exe") else path


def _environment_of_this_package() -> dict[str, str]:
    """An environment in which `-m engine` is this very copy, though it be a checkout that is not installed."""
    root = Path(__file__).resolve().parents[2]
    environment = dict(os.environ)
    if root.name not in ("site-packages", "dist-packages"):
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(root), environment.get("PYTHONPATH")]))
    return environment
