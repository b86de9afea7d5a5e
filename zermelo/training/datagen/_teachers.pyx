"""What labels a position: any UCI engine, or in `_stockfish_network` a network that runs in this process."""

from engine.board._notation cimport MAX_FEN_LENGTH, read_move, write_fen
from engine.board._position cimport king_square
from engine.board.types cimport NO_MOVE, bit, seen_by
from engine.search.scores cimport MATE

from chess.engine import EngineError

from zermelo.client.players import START_SECONDS

ANSWER_SECONDS = 600.0  # the longest silence that is still taken for thinking


cdef class Teacher:
    cdef int label(self, const Position* position) except? -1:
        """Centipawns for the side to move, who is not in check and has a move."""
        raise NotImplementedError

    def new_shard(self):
        """Forget all that has been seen, so that a shard depends on its seed alone."""

    def close(self):
        pass


cdef class UciTeacher(Teacher):
    cdef object player, engine
    cdef bytes go

    def __init__(self, player, go):
        self.player, self.engine, self.go = player, player.open(), go.encode()
        self.name = self.engine.id.get("name", "an engine with no name")

    cdef int label(self, const Position* given) except? -1:
        cdef Position position = given[0]
        cdef char fen[MAX_FEN_LENGTH]
        cdef int colour
        # The engine may not know Chess960, so only a king on the e-file may castle, with a rook in the corner.
        position.castling_rooks &= bit(0) | bit(7) | bit(56) | bit(63)
        for colour in range(2):
            if king_square(&position, colour) != seen_by(colour, 4):
                position.castling_rooks &= position.colours[colour ^ 1]
        try:
            self.engine.send(b"position fen %b 0 1\n%b\n" % (fen[:write_fen(&position, False, fen)], self.go))
            answer = self.engine.expect(b"bestmove", ANSWER_SECONDS)
        except (TimeoutError, EngineError) as error:
            raise self.player.error(str(error) or f"it gave no answer for {ANSWER_SECONDS:g} seconds") from None
        cdef bytes move = b"".join(answer.line.split()[1:2])
        if read_move(&position, move, len(move)) == NO_MOVE:
            raise self.player.error(f"it answered with an illegal move, {move[:8].decode(errors='replace')!r}")
        for info in reversed(answer.infos):
            if (score := info.score) is not None:
                return max(-MATE, min(score.score(mate_score=MATE), MATE))
        raise self.player.error("its answers have no `score`, so they label nothing")

    def new_shard(self):
        with self.player.explaining_failure():
            self.engine.new_game(START_SECONDS)

    def close(self):
        self.engine.close()
