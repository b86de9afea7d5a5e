"""What a person at the prompt is shown: `d`, `eval` and `help`."""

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
  bench                                run the fixed benchmark search
  uci                                  list the options
  setoption name NAME value VALUE      set one
  ucinewgame, isready, ponderhit, quit
To play, analyse or review games in the terminal, quit and run zermelo --help."""


def diagram(board: Board) -> list[str]:
    fen = board.fen()
    rows = (
        "".join("." * int(piece) if piece.isdigit() else piece for piece in row) for row in fen.split()[0].split("/")
    )
    state = board.ending() or ("check" if board.in_check else None)
    return [
        *(f"{8 - index}  {' '.join(row)}" for index, row in enumerate(rows)),
        "   a b c d e f g h",
        "",
        f"{'White' if board.white_to_move else 'Black'} to move" + (f": {state}" if state else ""),
        f"Fen: {fen}",
        f"Key: {board.key:016X}",
    ]


def evaluation(board: Board, evaluator: Evaluator) -> list[str]:
    """The hand-written terms in pawns, and the score that the search would use."""

    def pawns(amount: int) -> str:
        return f"{amount / 100:+8.2f}"

    def for_white(judge: Evaluator) -> str:
        return pawns(centipawns(judge.score(board)) * (1 if board.white_to_move else -1))

    source = "the network" if evaluator.network else "the terms"
    return [
        f"{'Term':16}{'White':>8}{'Black':>8}{'Total':>8}",
        *(f"{name:16}{pawns(white)}{pawns(black)}{pawns(white - black)}" for name, white, black in explain(board)),
        "",
        f"{'By the terms':16}{for_white(Evaluator())} (White's side)",
        f"{'Final evaluation':16}{for_white(evaluator)} (White's side, by {source})",
    ]
