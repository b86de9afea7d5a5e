"""A review in a few lines for a terminal."""

from collections.abc import Iterator

import chess
from rich.cells import cell_len, set_cell_size
from rich.text import Text

from zermelo.display.chances import CERTAIN, win_chance
from zermelo.display.notation import numbered_line, numbered_san, score_text
from zermelo.game_review.report import GameReport, MoveReport, ReviewedGame
from zermelo.game_review.verdicts import FAULT_PLURALS, Verdict

FAULT_STYLES = {Verdict.INACCURACY: "cyan", Verdict.MISTAKE: "yellow", Verdict.BLUNDER: "bold red"}
VERDICT_WORDS = {
    Verdict.BEST: "the best move",
    Verdict.GOOD: "a good move",
    Verdict.INACCURACY: "an inaccuracy",
    Verdict.MISTAKE: "a mistake",
    Verdict.BLUNDER: "a blunder",
    Verdict.FORCED: "the only move",
    Verdict.NULL: "no move",
}
INDENT = "  "
LONGEST_NAME = 30
MOVE_WIDTH = len("100... Qa1xb2+??")
VERDICT_WIDTH = len("inaccuracy")
SCORE_WIDTH = len("-10.00")
SHOWN_PLIES = 4
BARS = "▁▂▃▄▅▆▇█"
GRAPH_WIDTH = 54


def summary(game: ReviewedGame, *, graph: bool) -> Iterator[Text]:
    """The graph needs a terminal that has block characters."""
    result = game.tag("Result")
    yield Text(f"Game {game.number}: {game.title}{result and '  ' + result}", "bold")
    if game.occasion:
        yield Text(game.occasion, "dim")
    if game.opening:
        yield Text(str(game.opening), "dim")
    yield Text()
    if not game.report.moves:
        yield Text(f"{INDENT}No moves.")
    else:
        yield from _players(game)
        if graph:
            yield Text.assemble(f"\n{INDENT}", ("White's expected score ", "dim"), _graph(game.report))
        if notes := list(_notes(game)):
            yield from (Text(), *notes)
    yield Text()


def remark(board: chess.Board, move: MoveReport) -> tuple[str, str]:
    """The verdict and the advice on one move as sentences, and a style for them."""
    words = f"{numbered_san(board, move.move)} was {VERDICT_WORDS[move.verdict]}. {move.advice(board)}"
    return words.rstrip(), FAULT_STYLES.get(move.verdict, "green")


def _players(game: ReviewedGame) -> Iterator[Text]:
    width = min(LONGEST_NAME, max(cell_len(game.player(colour)) for colour in chess.COLORS))
    yield Text(f"{INDENT}{'':{width}}  Accuracy  {'  '.join(FAULT_PLURALS.values())}", "dim")
    for colour in chess.COLORS:
        accuracy = game.report.accuracy(colour)
        line = Text(f"{INDENT}{set_cell_size(game.player(colour), width)}  ")
        line.append(("-" if accuracy is None else f"{accuracy:.1f}").rjust(len("Accuracy")), "bold")
        for verdict, plural in FAULT_PLURALS.items():
            count = game.report.count(colour, verdict)
            line.append(f"  {count:>{len(plural)}}", FAULT_STYLES[verdict] if count else "")
        yield line


def _graph(report: GameReport) -> str:
    chances = [win_chance(move.after.white()) for move in report.moves]
    columns = min(len(chances), GRAPH_WIDTH)
    samples = (chances[(column + 1) * len(chances) // columns - 1] for column in range(columns))
    return "".join(BARS[round(chance / CERTAIN * (len(BARS) - 1))] for chance in samples)


def _notes(game: ReviewedGame) -> Iterator[Text]:
    """The last book move, each fault, and each only move that was found."""
    last_book = max((ply for ply, move in enumerate(game.report.moves) if move.is_book), default=None)
    for ply, (board, move) in enumerate(game.report.replay()):
        if move.verdict.is_fault:
            yield _fault(board, move)
            if words := game.peers_sentence(ply, board):
                yield Text(f"{INDENT}{'':{MOVE_WIDTH}}{words}", "dim")
        elif move.is_only_move:
            yield Text(f"{INDENT}{numbered_san(board, move.move) + '!':<{MOVE_WIDTH}}the only good move", "green")
        elif ply == last_book:
            yield Text(f"{INDENT}{numbered_san(board, move.move):<{MOVE_WIDTH}}the last book move", "dim")


def _fault(board: chess.Board, move: MoveReport) -> Text:
    played = numbered_san(board, move.move) + move.verdict.mark
    before, after = score_text(move.before.white()), score_text(move.after.white())
    return Text.assemble(
        (f"{INDENT}{played:<{MOVE_WIDTH}}{move.verdict:<{VERDICT_WIDTH}}", FAULT_STYLES[move.verdict]),
        f" {before:>{SCORE_WIDTH}} to {after:>{SCORE_WIDTH}}  ",
        ("better ", "dim"),
        numbered_line(board, move.better[:SHOWN_PLIES]),
        f"\n{INDENT}{'':{MOVE_WIDTH}}{move.reason.text}" if move.reason else "",
    )
