"""What a run depends on, so that it never goes on from the finished pieces of another run.

The record is a JSON object. Its keys are names that a user knows, such as `--nodes`, since a refusal quotes them. Files
stand in it by their contents and never by their paths, so a run can move to another folder, and can be shared.
"""

import functools
import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import engine
from engine.errors import InputError
from engine.files import split_path

Dependencies = Mapping[str, Any]

PACKAGES = (Path(engine.__file__).parent, Path(__file__).parents[1])
SOURCE_SUFFIXES = (".py", ".pyx", ".pxd", ".h", ".nnue", ".human", ".bitbases", ".txt", ".json")
COMPILED_SUFFIXES = (".so", ".pyd")
_LONGEST_SHOWN = 70


def check_same(saved: object, present: Dependencies, place: str | os.PathLike[str], advice: str) -> None:
    """Refuse to go on from the pieces at `place` unless `saved` equals `present`. The error names each difference.

    `saved` is None for a file of the first two releases, which kept no record. Such a file is accepted.
    """
    if saved is None:
        return
    if not isinstance(saved, Mapping):
        raise InputError(f"{os.fspath(place)} is damaged: it does not say which run it is from; {advice}")
    if found := differences(saved, present):
        raise InputError(f"{os.fspath(place)} is from another run: {'; '.join(found)}; {advice}")


def differences(saved: Dependencies, present: Dependencies) -> list[str]:
    """A phrase such as `--nodes was 100 and is now 200` for each entry that differs. A missing entry equals None."""
    then, now = (json.loads(json.dumps(dict(record))) for record in (saved, present))
    return [
        f"{_shown(name)} was {_shown(then.get(name))} and is now {_shown(now.get(name))}"
        for name in now | then
        if then.get(name) != now.get(name)
    ]


@functools.cache
def this_build() -> str:
    """The version, and a digest of the source and the compiled modules, which tells two builds of a version apart."""
    return f"{engine.__version__} (build {_package_digest(SOURCE_SUFFIXES + COMPILED_SUFFIXES)})"


@functools.cache
def this_source() -> str:
    """Like `this_build`, but the same on all machines that have compiled the same source."""
    return f"{engine.__version__} (source {_package_digest(SOURCE_SUFFIXES)})"


def contents_of(*paths: str | os.PathLike[str]) -> str:
    """A digest of what these files hold, in this order. Raises OSError."""
    return f"contents {digest_of(list(map(_file_digest, paths)))}"


def without_path(value: object) -> str:
    """An option's value or a command's word as text. A file stands by its contents, and folders by their listing."""
    text = str(value)
    path = os.path.expanduser(text.strip().strip('"'))
    if os.path.isfile(path) and not path.isdigit():
        return contents_of(path)
    if not path.isdigit() and (folders := list(filter(os.path.isdir, split_path(path)))):
        # Tablebases are too large to read, and their names say what they hold.
        names = {name for folder in folders for name in os.listdir(folder)}
        return f"listing {digest_of(sorted(names))}"
    return f"missing {os.path.basename(path)}" if os.path.dirname(path) else text


def of_options(options: Mapping[str, object], prefix: str = "option") -> dict[str, str]:
    """The entries for an engine's UCI options, whose names ignore case."""
    return {f"{prefix} {name.lower()}": without_path(value) for name, value in options.items()}


def digest_of(data: object) -> str:
    """Of any JSON value. Stored match logs hold such digests, so it must not change."""
    return hashlib.blake2b(json.dumps(data, sort_keys=True).encode(), digest_size=8).hexdigest()


def _package_digest(suffixes: tuple[str, ...]) -> str:
    files = (path for package in PACKAGES for path in package.rglob("*") if path.suffix in suffixes)
    return digest_of(sorted(_file_digest(path) for path in files if path.name not in ("_version.py", "tunables.pxd")))


def _file_digest(path: str | os.PathLike[str]) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _shown(value: object) -> str:
    """Short, and with nothing that a terminal would obey: the record may come from someone else's file."""
    if value is None:
        return "not given"
    text = value if isinstance(value, str) and value.isprintable() and value else json.dumps(value)
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "..."
