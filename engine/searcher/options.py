"""The table of options, and how a value for one is read and checked."""

import os
from typing import Literal, NamedTuple

from engine.errors import InputError, quoted, whole_number
from engine.human.levels import DEFAULT_ELO, FULL_SKILL, HIGHEST_ELO, LOWEST_ELO
from engine.search.tunables import TUNABLES
from engine.threads.pool import DEFAULT_MEGABYTES

Value = bool | int | str | None

MAX_MEGABYTES = 1 << 20
MAX_THREADS = 512
MAX_LINES = 256
MAX_OVERHEAD_MILLISECONDS = 60_000
MAX_PROBE_DEPTH = 100
MAX_TABLEBASE_PIECES = 7
# The protocol's way to write a string of no letters.
EMPTY = "<empty>"
TRUTHS = dict.fromkeys(["true", "on", "yes", "1"], True) | dict.fromkeys(["false", "off", "no", "0"], False)


class Option(NamedTuple):
    """An option as UCI declares it. Only a spin has a range."""

    name: str
    kind: Literal["check", "spin", "string", "button"]
    default: Value = None
    lowest: int | None = None
    highest: int | None = None

    def parse(self, value: object) -> Value:
        """The value in this option's own type, from that type or from text. Raises InputError."""
        if self.kind == "button":
            return None
        text = "" if value is None else str(value).strip()
        if self.kind == "string":
            return _plain_string(text)
        given = f"not {quoted(text)}" if text else "but was given no value"
        if self.kind == "check":
            if text.lower() not in TRUTHS:
                raise InputError(f"{self.name} takes true or false, {given}")
            return TRUTHS[text.lower()]
        assert self.lowest is not None and self.highest is not None
        number = whole_number(text)
        if number is None or not self.lowest <= number <= self.highest:
            raise InputError(f"{self.name} takes a whole number from {self.lowest} to {self.highest}, {given}")
        return number


def _plain_string(text: str) -> str:
    """Without the quotes that a pasted path often has."""
    if len(text) > 1 and text[0] == text[-1] == '"':
        text = text[1:-1]
    return "" if text.lower() == EMPTY else text


OPTIONS = (
    Option("Hash", "spin", DEFAULT_MEGABYTES, 1, MAX_MEGABYTES),
    Option("Clear Hash", "button"),
    Option("Threads", "spin", 1, 1, MAX_THREADS),
    Option("MultiPV", "spin", 1, 1, MAX_LINES),
    Option("Ponder", "check", False),
    Option("Move Overhead", "spin", 10, 0, MAX_OVERHEAD_MILLISECONDS),
    Option("UCI_Chess960", "check", False),
    Option("UCI_AnalyseMode", "check", False),
    Option("UCI_ShowWDL", "check", False),
    Option("UCI_LimitStrength", "check", False),
    Option("UCI_Elo", "spin", DEFAULT_ELO, LOWEST_ELO, HIGHEST_ELO),
    Option("Skill Level", "spin", FULL_SKILL, 0, FULL_SKILL),
    Option("Human Pace", "check", False),
    Option("UCI_Opponent", "string", ""),
    Option("Opponent Model", "check", False),
    Option("Opponent Elo", "spin", DEFAULT_ELO, LOWEST_ELO, HIGHEST_ELO),
    Option("HumanFile", "string", ""),
    Option("OwnBook", "check", False),
    Option("BookFile", "string", ""),
    Option("SyzygyPath", "string", ""),
    Option("SyzygyProbeDepth", "spin", 1, 1, MAX_PROBE_DEPTH),
    Option("SyzygyProbeLimit", "spin", MAX_TABLEBASE_PIECES, 0, MAX_TABLEBASE_PIECES),
    Option("Syzygy50MoveRule", "check", True),
    Option("Use NNUE", "check", True),
    Option("EvalFile", "string", ""),
    Option("Pruning", "check", True),
)


def listed_options(human_pace: bool = False) -> dict[str, Option]:
    """The options by name. With ZERMELO_TUNE=1 the search's tunable numbers are among them."""
    options = [option._replace(default=human_pace) if option.name == "Human Pace" else option for option in OPTIONS]
    if os.environ.get("ZERMELO_TUNE") == "1":
        options += [Option(name, "spin", *row[:3]) for name, row in TUNABLES.items()]
    return {option.name: option for option in options}


def spelling(name: str) -> str:
    """What all ways to write an option's name have in common: case and spaces do not count."""
    return "".join(name.lower().split())
