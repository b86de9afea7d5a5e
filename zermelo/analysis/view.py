"""The findings about a position, laid out for a terminal."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import chess
from chess.engine import Cp
from rich.console import Console
from rich.live import Live
from rich.text import Text

from zermelo.analysis.explanation import Explanation
from zermelo.analysis.lines import Analysis
from zermelo.analysis.mates import Solution
from zermelo.analysis.people import Choices
from zermelo.analysis.position import Finding
from zermelo.display.board_view import BoardView, Look
from zermelo.display.chances import win_chance
from zermelo.display.notation import CENTIPAWNS, numbered_line, pawns, score_text
from zermelo.words import counted, side_name

SHOWN_PLIES, CHOICE_PLIES, THREAT_PLIES = 10, 6, 5
TERM_ROW = "{:<16}{:>8}{:>8}{:>8}"
BAR_CENTIPAWNS = 10  # for each mark
LONGEST_BAR = 12
REFRESHES_PER_SECOND = 8


def position_text(board: chess.Board, look: Look) -> list[Text]:
    if board.is_checkmate():
        state = f"Checkmate: {side_name(not board.turn)} has won."
    elif board.is_stalemate():
        state = "Stalemate: a draw."
    else:
        state = f"{side_name(board.turn)} to move{', in check' * board.is_check()}."
    return [*BoardView(board, look).lines(), Text(), Text(state)]


def finding_text(finding: Finding, look: Look) -> list[Text]:
    match finding:
        case Solution():
            return [*_solution(finding)]
        case Analysis():
            return [*_lines(finding)] if finding.lines else []
        case Choices():
            return [Text(), *_choices(finding)] if finding.choices else []
        case Explanation():
            return [Text(), *_terms(finding, look), Text(), *_worths(finding, look), Text(), _threat(finding)]


@contextmanager
def live_lines(console: Console) -> Iterator[Callable[[Analysis], None]]:
    """Show the lines in place as they change, and remove them at the end."""
    latest: deque[Analysis] = deque(maxlen=1)

    def draw() -> Text:
        return Text("\n", no_wrap=True, overflow="crop").join(_lines(latest[0]) if latest else ())

    with Live(console=console, get_renderable=draw, transient=True, refresh_per_second=REFRESHES_PER_SECOND):
        yield latest.append


def _among(analysis: Analysis) -> str:
    return f" among these moves ({', '.join(analysis.searchmoves)})" if analysis.searchmoves else ""


def _solution(solution: Solution) -> Iterator[Text]:
    among = _among(solution.analysis)
    if solution.moves:
        within = f" within {solution.most}" * (solution.most != solution.moves)
        keys = f"{counted(len(solution.keys), 'key')}{within}: {', '.join(solution.keys)}"
        yield Text(f"Mate in {solution.moves}{among}, with {keys}.", "bold")
    elif solution.complete:
        yield Text(f"There is no mate in {solution.most}{among}.", "bold")
    if not solution.complete:
        unchecked = solution.ruled_out + 1
        yield Text(f"The proof was ended early: a mate in {unchecked} or more may have been missed{among}.")


def _lines(analysis: Analysis) -> Iterator[Text]:
    yield Text(f" Score  White  Depth  Line{_among(analysis)}", "dim")
    for line in analysis.lines:
        yield Text.assemble(
            (f"{score_text(line.score.white()):>6}", "bold"),
            f"  {win_chance(line.score.white()):>4.0f}%  {line.depth:>5}  ",
            numbered_line(line.board, line.moves[:SHOWN_PLIES]),
        )
    yield Text(f"{analysis.nodes:,} nodes in {analysis.seconds:.1f} s. Scores and expected scores are White's.", "dim")


def _choices(choices: Choices) -> Iterator[Text]:
    yield Text(f"What a player rated {choices.elo} would choose", "bold")
    yield Text("Chance   Score  Cost  Line", "dim")
    for choice in choices.choices:
        line = choice.line
        first = numbered_line(line.board, line.moves[:1])
        yield Text.assemble(
            (f"{choice.chance:>6.0%}", "bold"),
            f"  {score_text(line.score.white()):>6}  {choice.cost:>4.0f}  ",
            (first + choice.mark, "red" if choice.mark else ""),
            numbered_line(line.board, line.moves[:CHOICE_PLIES]).removeprefix(first),
        )
    yield Text("The cost is in points of the player's expected score, beside the best move.", "dim")


def _terms(explanation: Explanation, look: Look) -> Iterator[Text]:
    yield Text("The hand-written terms, in pawns, before any search", "bold")
    yield Text(TERM_ROW.format("", "White", "Black", "Lead"), "dim")
    for name, white, black in explanation.terms:
        lead = white - black
        line = Text(TERM_ROW.format(name.capitalize(), pawns(white), pawns(black), pawns(lead)))
        if bar := ("■" if look.unicode else "#") * min(LONGEST_BAR, round(abs(lead) / BAR_CENTIPAWNS)):
            line.append(f"  {side_name(lead > 0)} {bar}", "cyan" if lead > 0 else "magenta")
        yield line
    yield Text(TERM_ROW.format("Static score", "", "", score_text(explanation.terms_score.white())), "bold")


def _worths(explanation: Explanation, look: Look) -> Iterator[Text]:
    score = score_text(explanation.network_score.white())
    yield Text.assemble(("What each piece is worth to the network", "bold"), f", whose static score is {score}")
    notes = {square: f"{worth / CENTIPAWNS:z.1f}" for square, worth in explanation.worths.items() if worth is not None}
    yield from BoardView(explanation.board.copy(stack=False), look, notes=notes).lines()


def _threat(explanation: Explanation) -> Text:
    board, line = explanation.board, explanation.null_move_line
    opponent = side_name(not board.turn)
    if line is None:
        cause = f"{side_name(board.turn)} is in check" if board.is_check() else f"{opponent} has no move"
        return Text(f"No threat to look for: {cause}.")
    moves = f"{numbered_line(line.board, line.moves[:THREAT_PLIES])} ({score_text(line.score.white())})"
    if explanation.threat:
        mates = line.score.is_mate() and line.score.pov(not board.turn) > Cp(0)
        return Text.assemble((f"{opponent} threatens {'mate: ' * mates}", "bold red"), moves)
    return Text.assemble((f"{opponent} has no direct threat.", "bold"), f" With a free move: {moves}")
