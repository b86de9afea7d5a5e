"""Does Zermelo keep what the Syzygy tables promise? python-chess is the judge, and the defender.

    python -m tools.endgames.tablebases FOLDER POSITIONS.epd --time 0.02
    ZERMELO_FATHOM=off python -m tools.endgames.tablebases FOLDER POSITIONS.epd --time 0.5

For each position that the tables cover, the move played must keep the result. Then the longest wins are played out
against the longest defence, with the fifty-move counter set so that it and DTZ add up to 96. It exits with 1 on a miss.
"""

import sys
from pathlib import Path

import chess
import chess.engine
import chess.syzygy
import typer

DTZ_PLUS_COUNTER = 96
WIN = 2


def longest_defence(tables: chess.syzygy.Tablebase, board: chess.Board) -> chess.Move:
    def merit(move: chess.Move) -> tuple[int, int]:
        after = board.copy(stack=False)
        after.push(move)
        return -tables.probe_wdl(after), after.halfmove_clock and after.halfmove_clock + tables.probe_dtz(after)

    return max(board.legal_moves, key=merit)


class Trial:
    def __init__(self, engine: chess.engine.SimpleEngine, tables: chess.syzygy.Tablebase, seconds: float) -> None:
        self._engine, self._tables, self._limit = engine, tables, chess.engine.Limit(time=seconds)
        self.longest_seconds = 0.0

    def _play(self, board: chess.Board) -> None:
        result = self._engine.play(board, self._limit, game=board.root().fen(), info=chess.engine.INFO_BASIC)
        assert result.move
        self.longest_seconds = max(self.longest_seconds, result.info["time"])
        board.push(result.move)

    def keeps_result(self, start: chess.Board) -> bool:
        board = start.copy()
        self._play(board)
        return -self._tables.probe_wdl(board) == self._tables.probe_wdl(start)

    def converts(self, start: chess.Board) -> bool:
        board = start.copy()
        board.halfmove_clock = DTZ_PLUS_COUNTER - self._tables.probe_dtz(start)
        while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
            if board.turn == start.turn:
                self._play(board)
            else:
                board.push(longest_defence(self._tables, board))
        return board.is_checkmate() and board.turn != start.turn


def tally(what: str, boards: list[chess.Board], passed: list[bool]) -> bool:
    for board, success in zip(boards, passed, strict=True):
        if not success:
            print(f"not {what}: {board.fen()}")
    print(f"{what}: {sum(passed)} of {len(boards)}", flush=True)
    return all(passed)


def main(folder: str, positions: Path, time: float = 0.02, endings: int = 20) -> None:
    """TIME is the seconds for a move, and ENDINGS the number of wins to play out."""
    boards = [chess.Board.from_epd(line)[0] for line in positions.read_text().splitlines() if line.strip()]
    with (
        chess.syzygy.open_tablebase(folder) as tables,
        chess.engine.SimpleEngine.popen_uci([sys.executable, "-m", "engine"]) as engine,
    ):
        engine.configure({"SyzygyPath": folder})
        trial = Trial(engine, tables, time)
        covered = [board for board in boards if tables.get_dtz(board) is not None and any(board.legal_moves)]
        kept = tally("kept", covered, [trial.keeps_result(board) for board in covered])
        wins = [board for board in covered if tables.probe_wdl(board) == WIN]
        wins = sorted(wins, key=tables.probe_dtz, reverse=True)[:endings]
        converted = tally("converted", wins, [trial.converts(board) for board in wins])
    print(f"the longest move took {trial.longest_seconds * 1000:.0f} ms")
    sys.exit(not (kept and converted))


if __name__ == "__main__":
    typer.run(main)
