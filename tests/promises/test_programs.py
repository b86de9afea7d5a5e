"""A program written against a release keeps working: its flags, options, JSON keys and names are all still there."""

import functools
import pkgutil
import re

import pytest

from engine.search.tunables import RENAMED
from tests.promises import surface
from tests.promises.conftest import promises

# The changelog gives the upgrade step for each.
DELETED_FLAGS = {"--regions=1"}

uci_options = functools.cache(surface.uci_options)


def accepts(present, promised):
    """Whether every call that fitted the promised parameters fits the present ones, and means the same."""

    def by_position(words):
        return words[: next((index for index, word in enumerate(words) if word.startswith("*")), len(words))]

    def keeps(old, new):
        return new == old or ("=" not in old and new.startswith(f"{old}="))

    old, new = by_position(promised), by_position(present)
    return (
        len(new) >= len(old)
        and all(map(keeps, old, new))
        and all(word == "*" or any(keeps(word, other) for other in present) for word in promised)
        and all("=" in word or word.startswith("*") or word in promised for word in present)
    )


@pytest.mark.parametrize(("release", "command", "flags"), promises("flags"))
def test_a_command_takes_its_flags(release, command, flags):
    # The whole line is parsed before the help is shown, and no value is looked at.
    status, _, errors = surface.run(*command.split(), "--help", *set(flags.split()) - DELETED_FLAGS)
    assert (status, errors) == (0, "")


def test_a_flag_that_is_gone_or_has_changed_its_kind_is_noticed():
    assert [surface.run("bench", "--help", flag).status for flag in ("--gone", "--json=1", "--depth")] == [2, 2, 2]


@pytest.mark.parametrize(("release", "name", "promised"), promises("uci_options"))
def test_an_option_keeps_its_type_its_default_and_all_its_range(release, name, promised):
    kind, default, least, most = uci_options()[name]
    assert [kind, default] == promised[:2]
    assert kind != "spin" or least <= promised[2] <= promised[3] <= most


@pytest.mark.parametrize(("release", "command", "keys"), promises("json_keys"))
def test_json_has_its_keys(stored, command, keys):
    keys = re.sub(r"\w+", lambda word: RENAMED.get(word[0], word[0]), keys)  # tunables; the changelog lists them
    assert set(keys.split()) - surface.key_paths(surface.result_of(*command.split())) == set()


@pytest.mark.parametrize(("release", "name", "parameters"), promises("names"))
def test_a_public_name_takes_its_arguments(release, name, parameters):
    found = pkgutil.resolve_name(name)
    module, _, path = name.partition(":")
    assert path.partition(".")[0] in pkgutil.resolve_name(module).__all__
    assert parameters is None or accepts(surface.parameters(found), parameters.split())


@pytest.mark.parametrize(
    ("present", "fits"),
    [
        ("a b=1 c=2 * k=0 more=None", True),
        ("a=0 b=1 k=0", True),
        ("b=1 a * k=0", False),
        ("a b=2 * k=0", False),
        ("a * b=1 k=0", False),
        ("a b=1", False),
        ("a b=1 * k=0 needed", False),
    ],
)
def test_a_signature_may_only_grow(present, fits):
    assert accepts(present.split(), ["a", "b=1", "*", "k=0"]) == fits
