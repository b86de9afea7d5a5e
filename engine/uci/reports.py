"""What the engine knows, in the protocol's words."""

from engine.board import Board
from engine.searcher import Option, PvLine
from engine.searcher.options import EMPTY
from engine.threads.scores import chances

NO_MOVE = "bestmove (none)"


def plain_version(version: str) -> str:
    """The same version, in a form that scripts can read. They expect three numbers, and take six letters for a date."""
    release, plus, build = version.partition("+")
    padded = release + ".0" * (2 - release.count(".")) + plus + build
    return padded + ".0" if len(padded) == len("DDMMYY") else padded


def option_line(option: Option) -> str:
    line = f"option name {option.name} type {option.kind}"
    if option.kind == "spin":
        return f"{line} default {option.default} min {option.lowest} max {option.highest}"
    if option.kind == "check":
        return f"{line} default {'true' if option.default else 'false'}"
    return line if option.kind == "button" else f"{line} default {option.default or EMPTY}"


def info_lines(board: Board, lines: list[PvLine], show_wdl: bool) -> list[str]:
    """One `info` for each line, best first."""
    return [_info_line(board, line, rank, show_wdl) for rank, line in enumerate(lines, 1)]


def _info_line(board: Board, line: PvLine, rank: int, show_wdl: bool) -> str:
    mate = line.mate
    score = f"cp {line.centipawns}" if mate is None else f"mate {mate}"
    if not line.moves:
        return f"info depth 0 score {score}"
    if line.bound:
        score += f" {line.bound}bound"
    if show_wdl:
        score += " wdl {} {} {}".format(*chances(line.score, board.piece_count))
    return (
        f"info depth {line.depth} seldepth {line.selective_depth} multipv {rank} score {score} nodes {line.nodes}"
        f" nps {line.nodes_per_second} hashfull {line.permille_full} tbhits {line.tablebase_hits}"
        f" time {int(line.seconds * 1000)} pv {' '.join(map(board.move_text, line.moves))}"
    )


def say_the_same(lines: list[PvLine], others: list[PvLine]) -> bool:
    """Whether two reports differ in nothing but their time."""

    def news(report: list[PvLine]) -> list[object]:
        return [(report[0].nodes, report[0].depth, line.score, line.bound, line.moves) for line in report]

    return news(lines) == news(others)


def current_move_line(board: Board, depth: int, move: int, number: int) -> str:
    return f"info depth {depth} currmove {board.move_text(move)} currmovenumber {number}"


def best_move_line(board: Board, moves: list[int]) -> str:
    """The answer to a `go`, with the reply to ponder on if the line has one."""
    return "bestmove " + " ponder ".join(map(board.move_text, moves[:2])) if moves else NO_MOVE


def perft_lines(counts: dict[str, int]) -> list[str]:
    """In the form that perftree reads."""
    return [*(f"{move}: {count}" for move, count in counts.items()), "", f"Nodes searched: {sum(counts.values())}", ""]
