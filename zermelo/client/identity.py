"""What tells one build of a UCI engine from another, for a match that is to be resumed.

The file that a command names is often only a launcher. So the engine is started, and identified by the files behind it:
the programs and scripts of all its processes, the libraries that they load, and the Python packages that they import.
"""

import contextlib
import os
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from zermelo.client.players import Player
from zermelo.jobs.dependencies import contents_of, digest_of, without_path

# What an engine writes says nothing of how it plays.
_LOG_OPTION = re.compile(r"(?<![a-z])(?:log|logfile|debug)(?![a-z])", re.IGNORECASE)
_LOG_FILE = re.compile(r"\.log$|log.*\.txt$", re.IGNORECASE)
_OWN_LIBRARY = re.compile(r"(?!/lib|/usr/lib|\w:\\Windows\\|.*lib-dynload).*\.(?:so[.\d]*|dll)", re.IGNORECASE)
_MODULE = re.compile(r"^# (?:\S.*\.pyc matches |code object from |extension module \S+ loaded from ')(.+?)'?$", re.M)


def identify(player: Player, label: str) -> dict[str, str]:
    """The engine and its options as a run's dependencies. Zermelo's own code is left to `this_build`."""
    started = time.time()

    def is_written(path: Path) -> bool:
        is_fresh = os.path.isfile(path) and started <= path.stat().st_mtime <= time.time()
        return is_fresh or bool(_LOG_FILE.search(path.name))

    with tempfile.TemporaryFile() as trace, player.open(import_trace=trace) as engine:
        entries = {f"engine {label}": engine.id.get("name", "")}
        paths = {name for name, option in engine.options.items() if option.type == "string"}
        logs = {name for name in paths if _LOG_OPTION.search(name)}
        given = player.configuration(engine.options)
        for name, value in given.items():
            if name not in paths:
                entries[f"{label}'s option {name}"] = str(value)
            elif name not in logs and not is_written(Path(str(value))):
                entries[f"{label}'s option {name}"] = without_path(value)
        if player.is_zermelo:
            return entries
        program, *arguments = player.launch()[0]
        words = [word for argument in arguments for word in argument.split("=")]
        entries[f"the digest of {label}'s arguments"] = digest_of(
            [contents_of(word) if os.path.isfile(word) else word for word in words if not is_written(Path(word))]
        )
        # A network is often named only by an option's default, and lies beside the program.
        defaults = [str(engine.options[name].default) for name in paths - logs - given.keys()]
        named = [Path(folder, default) for default in defaults for folder in (os.curdir, os.path.dirname(program))]
        trace.seek(0)
        files = [Path(program), *named, *_process_files(engine.pid), *_imported_files(os.fsdecode(trace.read()))]
        kept = {path.resolve() for path in files if os.path.isfile(path) and not is_written(path)}
        return entries | {f"the build of engine {label}": contents_of(*sorted(kept, key=contents_of))}


def _process_files(pid: int) -> Iterator[Path]:
    first = psutil.Process(pid)
    for process in (first, *first.children(recursive=True)):
        with contextlib.suppress(psutil.Error):  # A launcher's child may have ended, or be another user's.
            yield Path(process.exe())
            yield from (Path(process.cwd(), word.rpartition("=")[2]) for word in process.cmdline()[1:])
            if sys.platform != "darwin":  # macOS does not tell.
                yield from (Path(each.path) for each in process.memory_maps() if _OWN_LIBRARY.fullmatch(each.path))


def _imported_files(trace: str) -> Iterator[Path]:
    """From what `python -v` prints after it has started up. A package counts whole, since it may hold a network."""
    tops = set()
    for name in _MODULE.findall(trace.partition("import 'site' ")[2]):
        top = Path(name)
        while (top.parent / "__init__.py").is_file():
            top = top.parent
        if top.name.partition(".")[0] not in sys.stdlib_module_names:
            tops.add(top)
    return (path for top in tops for path in (top, *top.rglob("*")) if path.suffix not in (".pyc", ".pgn"))
