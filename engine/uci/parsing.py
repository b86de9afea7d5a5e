"""The text of commands, read into what they ask for."""

import re
from typing import Any

from engine.board import START_FEN, Board, PositionError
from engine.errors import InputError, quoted
from engine.searcher import Control, Request
from engine.uci.command_queue import End

COMMANDS = frozenset(
    {"uci", "debug", "isready", "setoption", "register", "ucinewgame", "position", "go", "stop", "ponderhit", "quit"}
    | {"d", "eval", "flip", "bench", "help"}
)
NULL_MOVE = "0000"
# Numbers are clamped to this, which is past every limit and still exact as a float.
LARGEST_NUMBER = 10**15
# A depth of this or more is a way to say that there is no limit.
DEEPER_THAN_ANY_SEARCH = 240

_FEWEST_FEN_FIELDS = 4
_SLASHES_IN_FEN = 7
_MEANT = re.compile(r"(?i)[a-h][1-8]|[-/]|^\W*\d|^(fen|startpos)$")
_GO_NUMBERS = frozenset(
    {"wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime", "perft"},
)
_GO_WORDS = _GO_NUMBERS | {"searchmoves", "ponder", "infinite"}
_ENDS_A_SEARCH = frozenset({"wtime", "btime", "depth", "nodes", "mate", "movetime", "perft"})


class IllegalMove(PositionError):
    """A move of a `position` command cannot be made on this board."""

    def __init__(self, message: str, board: Board) -> None:
        super().__init__(message)
        self.board = board


def split_command(line: str) -> tuple[str, str] | None:
    """The first word that is a command, and the text after it. The protocol has unknown words before it skipped."""
    first, _, rest = line.partition(" ")
    if first in COMMANDS:
        return first, rest
    for word in re.finditer(r"\S+", line):
        if word[0].lower() in COMMANDS:
            return word[0].lower(), line[word.end() :]
    return None


def parse_option(text: str) -> tuple[str, str]:
    """The name and the value of a `setoption`. Spaces within the value stay as they are, since it may be a path."""
    words = text.split()
    keywords = [word.lower() for word in words]
    end = keywords.index("value") if "value" in keywords else len(words)
    start = keywords.index("name") + 1 if "name" in keywords else end
    if start >= end:
        raise InputError("write setoption name NAME value VALUE")
    return " ".join(words[start:end]), "".join(text.split(None, end + 1)[end + 1 :]).strip()


def parse_position(text: str, chess960: bool) -> Board:
    """The game that a `position` command describes. Raises PositionError."""
    words = text.split()
    if words and words[0].count("/") == _SLASHES_IN_FEN:  # Some scripts leave the keyword out.
        words.insert(0, "fen")
    end = next((index for index, word in enumerate(words) if word.lower() == "moves"), len(words))
    board = _start_of_game(words[:end], chess960)
    for number, word in enumerate(words[end + 1 :], 1):
        try:
            if word == NULL_MOVE:
                board.push_null()
            else:
                board.push(board.parse_move(word))
        except PositionError as error:
            raise IllegalMove(f"at move {number} of the list, {error}", board) from None
    return board


def _start_of_game(words: list[str], chess960: bool) -> Board:
    """The protocol has unknown words skipped. One that may be a move or part of a FEN is not, since it was meant."""
    keyword = next((index for index, word in enumerate(words) if word.lower() in ("startpos", "fen")), len(words))
    unknown, given = words[:keyword], words[keyword:]
    is_fen = bool(given) and given[0].lower() == "fen"
    end = len(given)
    while end > (1 + _FEWEST_FEN_FIELDS if is_fen else 1) and not _MEANT.search(given[end - 1]):
        end -= 1
    if not given or (end > 1 and not is_fen) or any(map(_MEANT.search, unknown)):
        raise PositionError("write position startpos or position fen FEN, and then perhaps moves MOVE...")
    board = Board(" ".join(given[1:end]) if is_fen else START_FEN, chess960)
    if unknown := unknown + given[end:]:
        board.warnings.append(f"position does not know {quoted(' '.join(unknown))}")
    return board


def _read_number(word: str) -> int | None:
    try:
        return int(max(min(float(word), LARGEST_NUMBER), -LARGEST_NUMBER))
    except ValueError:
        return None


class Go:
    """The words of a `go`. It has to be answered whatever they are, so faults are kept in `complaints`."""

    def __init__(self, text: str) -> None:
        self.numbers: dict[str, int] = {}
        self.complaints: list[str] = []
        clauses = self._clauses(text)
        self.ponder = "ponder" in clauses
        self.infinite = "infinite" in clauses
        self.search_moves = clauses.pop("searchmoves", [])
        for keyword, words in clauses.items():
            self._read_clause(keyword, words)
        if self.complaints and not self.infinite and _ENDS_A_SEARCH.isdisjoint(self.numbers):
            self.numbers["depth"] = 1  # A limit was probably meant, and its sender is not going to say `stop`.

    @staticmethod
    def _clauses(text: str) -> dict[str, list[str]]:
        """Each keyword with the words that follow it."""
        words: list[str] = []
        clauses = {"go": words}
        for word in text.lower().split():
            if word in _GO_WORDS:
                words = clauses[word] = []
            else:
                words.append(word)
        return clauses

    def _read_clause(self, keyword: str, words: list[str]) -> None:
        if keyword in _GO_NUMBERS:
            number = _read_number(words[0]) if words else None
            if number is None:
                self.complaints.append(f"go {keyword} takes a number" + (f", not {quoted(words[0])}" if words else ""))
            else:
                self.numbers[keyword] = number
            words = words[1:]
        if words:
            self.complaints.append(f"go does not know {quoted(' '.join(words))}")

    @property
    def end(self) -> End:
        limits = _ENDS_A_SEARCH.intersection(self.numbers)
        if self.numbers.get("depth", 0) >= DEEPER_THAN_ANY_SEARCH:
            limits -= {"depth"}
        if "perft" in limits:
            return "done"
        if self.infinite or not limits:
            return "never"
        return "mate" if limits == {"mate"} else "limit"

    def request(self, board: Board, control: Control, **settings: Any) -> Request:
        """With the clock of the side to move. Moves of `searchmoves` that cannot be played add to `complaints`."""
        numbers = self.numbers
        ours, theirs = "wb" if board.white_to_move else "bw"
        time_left = numbers.get(f"{ours}time")
        if time_left is None and _ENDS_A_SEARCH.intersection(numbers) == {f"{theirs}time"}:
            time_left = numbers[f"{theirs}time"]  # The only hint of how long the client will wait.
        return Request(
            board,
            control,
            numbers.get("depth"),
            numbers.get("nodes"),
            numbers.get("mate"),
            _seconds(numbers["movetime"]) if "movetime" in numbers else None,
            None if time_left is None else _seconds(time_left),
            _seconds(numbers.get(f"{ours}inc", 0)),
            numbers.get("movestogo"),
            infinite=self.infinite,
            root_moves=self._root_moves(board) if self.search_moves else None,
            **settings,
        )

    def _root_moves(self, board: Board) -> set[int]:
        moves = set()
        refused = []
        for word in self.search_moves:
            try:
                moves.add(board.parse_move(word))
            except PositionError:
                if word != NULL_MOVE:  # python-chess's way to write an empty list
                    refused.append(word)
        if refused:
            self.complaints.append(f"searchmoves: not legal in {board.fen()}: {quoted(' '.join(refused))}")
        return moves


def _seconds(milliseconds: int) -> float:
    return max(0, milliseconds) / 1000
