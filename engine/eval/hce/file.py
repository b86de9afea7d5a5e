"""The file of the HCE's weights: a line for each term, with its middlegame/endgame pairs."""

import os
from collections.abc import Mapping, Sequence

from engine.errors import InputError

DEFAULT_PATH = os.path.join(os.path.dirname(__file__), "weights.txt")
FIRST_LINE = "zermelo terms 1"
PAIRS_ON_A_LINE = 8

Pair = tuple[int, int]


def read_terms(sizes: Mapping[str, int], path: str | os.PathLike[str] = DEFAULT_PATH) -> list[Pair]:
    """The pairs of all terms, in the order of `sizes`, which says how many each must have."""
    with open(path, encoding="utf-8-sig") as file:
        if file.readline().strip() != FIRST_LINE:
            raise InputError(f"{os.fspath(path)}, line 1: expected {FIRST_LINE!r}")
        pairs: dict[str, list[Pair]] = {name: [] for name in sizes}
        for number, line in enumerate(file, 2):
            name, *words = line.split() or [""]
            try:
                for middlegame, endgame in (word.split("/") for word in words):
                    pairs[name].append((int(middlegame), int(endgame)))
            except (KeyError, ValueError):
                raise InputError(f"{os.fspath(path)}, line {number}: expected a term and pairs such as 5/-3") from None
    for name, size in sizes.items():
        if len(pairs[name]) != size:
            raise InputError(f"{os.fspath(path)}: {name} has {len(pairs[name])} pairs, not {size}")
    return [pair for name in sizes for pair in pairs[name]]


def terms_text(sizes: Mapping[str, int], pairs: Sequence[Pair]) -> str:
    lines, start = [FIRST_LINE], 0
    for name, size in sizes.items():
        words = [f"{middlegame}/{endgame}".rjust(10) for middlegame, endgame in pairs[start : start + size]]
        lines += [name.ljust(20) + "".join(words[at : at + PAIRS_ON_A_LINE]) for at in range(0, size, PAIRS_ON_A_LINE)]
        start += size
    return "\n".join(lines) + "\n"
