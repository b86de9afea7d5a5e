"""A library as PGN: its games with all that was added to them, or its puzzles."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import chess
import chess.pgn

from engine.errors import InputError
from zermelo.formats.output import check_output, whole_file
from zermelo.formats.pgn import game_text
from zermelo.game_review.annotation import annotated_pgn
from zermelo.library.database import NotFoundError
from zermelo.library.games import EVERY_GAME, Library, Search
from zermelo.library.practice import EVERY_TOPIC, Topic, puzzles_on

PART = 64  # puzzles: a Lichess study takes so many chapters


def games_pgn(library: Library, search: Search = EVERY_GAME) -> Iterator[str]:
    """Each game, the oldest first, with its review and the variations that were kept."""
    for game_id in library.ids(search):
        with suppress(NotFoundError):  # It was deleted meanwhile.
            reviewed = library.review(game_id)
            game = reviewed.game if reviewed else library.game(game_id)
            add_variations(game, library.variations(game_id))
            yield annotated_pgn(reviewed) if reviewed else game_text(game)


def add_variations(game: chess.pgn.Game, lines: Iterable[Sequence[chess.Move]], *, extend: bool = False) -> int:
    """Gives the depth of the most deeply nested line.

    Unless it may `extend` the main line, a line that goes on past its end is a variation that repeats the last move.
    """
    moves, deepest = list(game.mainline_moves()), 0
    for line in lines:
        node: chess.pgn.GameNode = game
        repeated = len(moves) - 1 if not extend and list(line[: len(moves)]) == moves else None
        depth = 0
        for ply, move in enumerate(line):
            children = node.variations[1:] if ply == repeated else node.variations
            node = next((child for child in children if child.move == move), None) or node.add_variation(move)
            depth += not node.is_main_variation()
        deepest = max(deepest, depth)
    return deepest


def puzzle_parts(library: Library, topic: Topic = EVERY_TOPIC) -> int:
    return math.ceil(len(puzzles_on(library, topic)) / PART)


def puzzles_pgn(library: Library, part: int | None = None, topic: Topic = EVERY_TOPIC) -> Iterator[str]:
    """Each puzzle of a part, counted from 1, or of all. Those with the most to gain come first."""
    ids = [row["id"] for row in puzzles_on(library, topic)]
    if part is not None and not 1 <= part <= (parts := math.ceil(len(ids) / PART)):
        raise InputError(f"there is no part {part} of these puzzles, which make {parts}")
    return _puzzle_texts(library, ids if part is None else ids[(part - 1) * PART : part * PART])


def write_games(library: Library, path: Path, search: Search = EVERY_GAME) -> int:
    """Gives the number of games."""
    count = 0
    with whole_file(path, [library.path]) as stream:
        for text in games_pgn(library, search):
            stream.write(text)
            count += 1
    return count


def write_puzzles(library: Library, path: Path, topic: Topic = EVERY_TOPIC) -> dict[Path, int]:
    """One part goes to `path`, and several to `NAME-1.pgn` and so on. Gives the number of puzzles in each file."""
    texts = list(puzzles_pgn(library, topic=topic))
    parts = [texts[start : start + PART] for start in range(0, len(texts), PART)]
    files = {path.with_stem(f"{path.stem}-{number}"): part for number, part in enumerate(parts, 1)}
    if len(files) <= 1:
        files = {path: texts}
    for file in files:
        check_output(file, [library.path])
    for file, part in files.items():
        with whole_file(file) as stream:
            stream.writelines(part)
    return {file: len(part) for file, part in files.items()}


def _puzzle_texts(library: Library, ids: Iterable[int]) -> Iterator[str]:
    for puzzle_id in ids:
        if details := library.value("SELECT details FROM puzzles WHERE id = ?", [puzzle_id]):
            yield library.decoded(details)["pgn"]
