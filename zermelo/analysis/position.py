"""What `zermelo analyse` finds for one position: a mate, the best lines, people's moves and an explanation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext

import chess
from chess.engine import Limit

from engine.errors import InputError
from zermelo.analysis.explanation import Explanation, explain_position
from zermelo.analysis.lines import Analysis, analyse
from zermelo.analysis.mates import Solution, solve
from zermelo.analysis.people import Choices, score_choices
from zermelo.api import Engine
from zermelo.formats.moves import parse_move

DEFAULT_LIMIT = Limit(time=3.0)
# For the searches that follow a proof, which has used up the caller's limit.
AFTER_PROOF_LIMIT = Limit(nodes=100_000)

Finding = Solution | Analysis | Choices | Explanation
Watcher = AbstractContextManager[Callable[[Analysis], None]]
UNWATCHED: Watcher = nullcontext(lambda analysis: None)


def examine(
    engine: Engine,
    board: chess.Board,
    limit: Limit | None,
    *,
    multipv: int | None = None,
    among: Sequence[chess.Move] | None = None,
    mate: int | None = None,
    elo: int | None = None,
    explain: bool = False,
    watcher: Watcher = UNWATCHED,
) -> Iterator[Finding]:
    """Yield each finding when it is ready.

    `among` restricts the lines and the proof to those first moves. `watcher` is entered for the main search, and is
    told of each new line.
    """
    analysis, playable = Analysis(board, among), any(board.legal_moves)
    if mate:
        solution = solve(board, mate, limit or Limit(), int(engine.protocol.config["Hash"] or 1), among)
        yield solution
        analysis, limit = solution.analysis, AFTER_PROOF_LIMIT
    if playable and not analysis.lines:
        with watcher as on_update:
            analysis = analyse(engine, board, limit, multipv or len(among or ()) or 1, on_update, among)
    yield analysis
    if elo:
        best = analysis.lines[0].moves[0] if analysis.lines and not among else None
        yield score_choices(engine, board, elo, best, limit or DEFAULT_LIMIT)
    if explain and playable:
        yield explain_position(engine, board)


def parse_root_moves(board: chess.Board, lists: Iterable[str]) -> list[chess.Move]:
    """The moves of lists such as `e4,Nf3`, each once."""
    words = " ".join(lists).replace(",", " ").split()
    if not words:
        raise InputError("--searchmoves names no move")
    try:
        return list(dict.fromkeys(parse_move(board, word) for word in words))
    except InputError as error:
        raise InputError(f"--searchmoves: {error}") from None
