"""Boards and limits from python-chess, and lines to it."""

from collections.abc import Iterable

import chess
from chess.engine import INFO_PV, INFO_SCORE, BestMove, Cp, Info, InfoDict, Limit, Mate, PovScore, PovWdl, Wdl

from engine.board import Board, PositionError
from engine.searcher import Control, PvLine, Request, Searcher
from engine.threads import scores
from zermelo.api._convert import chess_moves, core_moves

# Plain integers, because operators on flags cost as much as a node of search each.
_SCORE, _PV = int(INFO_SCORE), int(INFO_PV)


def search_request(
    board: Board,
    limit: Limit | None,
    root_moves: Iterable[chess.Move] | None,
    overhead: float,
    lines: int,
    analysis: bool,
) -> Request:
    """Rounded and raised to their least values as python-chess does. No limit means a search until it is stopped."""
    among = None if root_moves is None else _legal_among(board, list(root_moves))
    if limit is None:
        return Request(board, Control(), infinite=True, root_moves=among, lines=lines)
    if not isinstance(limit, Limit):
        raise TypeError(f"expected a chess.engine.Limit, not {type(limit).__name__}")
    if board.white_to_move:
        clock, other_clock, increment = limit.white_clock, limit.black_clock, limit.white_inc
    else:
        clock, other_clock, increment = limit.black_clock, limit.white_clock, limit.black_inc
    return Request(
        board,
        Control(),
        None if limit.depth is None else max(1, int(limit.depth)),
        None if limit.nodes is None else max(1, int(limit.nodes)),
        None if limit.mate is None else max(1, int(limit.mate)),
        # The core keeps the overhead back for a pipe, and here there is none. A clock keeps it as its safety margin.
        None if limit.time is None else limit.time + overhead,
        other_clock if clock is None else clock,
        increment or 0.0,
        None if limit.remaining_moves is None else int(limit.remaining_moves),
        overhead,
        False,
        among,
        lines,
        analysis,
    )


def _legal_among(board: Board, moves: list[chess.Move]) -> list[int]:
    legal = core_moves(board, moves)
    if moves and not legal:
        raise PositionError(f"none of the root moves {' '.join(map(str, moves))} is legal in {board.fen()}")
    return legal


def infos(searcher: Searcher, board: Board, lines: list[PvLine], flags: Info) -> list[InfoDict]:
    """The dictionaries that python-chess would read from the lines' UCI text."""
    if not (wanted := int(flags)):
        return [{}]
    turn = board.white_to_move
    found = []
    for number, line in enumerate(lines, 1):
        info: InfoDict = {
            "depth": line.depth,
            "seldepth": line.selective_depth,
            "multipv": number,
            "nodes": line.nodes,
            "nps": line.nodes_per_second,
            "hashfull": line.permille_full,
            "tbhits": line.tablebase_hits,
            "time": line.seconds,
        }
        if wanted & _SCORE:
            mate = line.mate
            info["score"] = PovScore(Cp(line.centipawns) if mate is None else Mate(mate), turn)
            if line.bound == "lower":
                info["lowerbound"] = True
            elif line.bound == "upper":
                info["upperbound"] = True
        if searcher.values["UCI_ShowWDL"]:
            info["wdl"] = PovWdl(Wdl(*scores.chances(line.score, board.piece_count)), turn)
        if wanted & _PV and line.moves:
            info["pv"] = chess_moves(line.moves, board.chess960)
        found.append(info)
    return found


def best_move(board: Board, line: PvLine) -> BestMove:
    best, reply, *_ = *chess_moves(line.moves[:2], board.chess960), None, None
    return BestMove(best, reply)
