"""What a person at the prompt is shown: `d`, `eval` and `help`. Scripts read the first two, so their form is fixed."""

import chess

from engine._eval import Evaluator
from engine.board import Board
from engine.searcher.explain import explain
from engine.threads.scores import centipawns

HELP = """\
Zermelo is a chess engine. It speaks UCI, the protocol of chess GUIs, and you can type it too:
  position startpos [moves e2e4 ...]   set the position
  position fen FEN [moves ...]
  go depth N | nodes N | movetime MS   search it; also mate N, infinite, ponder, searchmoves MOVE...,
                                       and wtime, btime, winc, binc, movestogo for a clock
  stop                                 end the search and name the best move
  go perft N                           count the lines of N plies, move by move
  d                                    draw the board
  eval                                 show the static evaluation, term by term
  flip                                 swap the colours, and mirror the ranks
  bench                                run the fixed benchmark search
  uci                                  list the options
  setoption name NAME value VALUE      set one
  ucinewgame, isready, ponderhit, quit
To play, analyse or review games in the terminal, quit and run zermelo --help."""
NO_POSITION = "8/8/8/8/8/8/8/8 w - - 0 0"
_RULE = " " + "+---" * 8 + "+"


def diagram(board: Board | None) -> list[str]:
    """With no position, an empty board."""
    fen = board.fen() if board else NO_POSITION
    position = chess.Board(fen)
    lines = [_RULE]
    for rank, row in zip(reversed(chess.RANK_NAMES), str(position).splitlines(), strict=True):
        lines += [f" | {row.replace(' ', ' | ').replace('.', ' ')} | {rank}", _RULE]
    lines += ["   " + "   ".join(chess.FILE_NAMES), ""]
    if board:
        state = board.ending() or ("check" if board.in_check else None)
        lines.append(f"{'White' if board.white_to_move else 'Black'} to move" + (f": {state}" if state else ""))
    checkers = map(chess.square_name, position.checkers())
    return [*lines, f"Fen: {fen}", f"Key: {board.key if board else 0:016X}", " ".join(["Checkers:", *checkers])]


def evaluation(board: Board, evaluator: Evaluator) -> list[str]:
    """The hand-written terms in pawns, and the score that the search would use."""

    def pawns(amount: int) -> str:
        return f"{amount / 100:+8.2f}"

    def for_white(judge: Evaluator) -> str:
        return pawns(centipawns(judge.score(board)) * (1 if board.white_to_move else -1))

    if board.in_check:
        return no_evaluation("in check")
    source = "the network" if evaluator.network else "the terms"
    return [
        f"{'Term':16}{'White':>8}{'Black':>8}{'Total':>8}",
        *(f"{name:16}{pawns(white)}{pawns(black)}{pawns(white - black)}" for name, white, black in explain(board)),
        "",
        f"{'By the terms':16}{for_white(Evaluator())} (White's side)",
        f"{'Final evaluation':16}{for_white(evaluator)} (White's side, by {source})",
        "",
    ]


def no_evaluation(cause: str) -> list[str]:
    return [f"Final evaluation: none ({cause})"]


def flipped(board: Board) -> str:
    """The FEN of the same position with the colours swapped."""
    return chess.Board(board.fen(), chess960=board.chess960).mirror().fen(shredder=board.chess960)
