"""Games for a teacher that is a network. It labels in microseconds, so short random walks branch off each game.

A search spends most of its nodes on moves that nobody would play, and the walks stand in for those. A static score is
trusted only where nothing hangs, so checks and winning captures are played out before each label.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals

from engine.board._movegen cimport count_moves, legal_moves, noisy_moves
from engine.board._position cimport Position, captured_kind, is_insufficient_material, make_move, moved_piece, occupancy
from engine.board.see cimport see_reaches, see_value
from engine.board.types cimport MAX_MOVES, NO_MOVE, Key, Move, kind_of
from engine.native.system cimport popcount
from zermelo.training.datagen._games cimport FEWEST_PROPOSALS, MATING, MOST_LINES, Game, Games
from zermelo.training.datagen._stockfish_network cimport StockfishNetwork
from zermelo.training.datagen.rng cimport below, between, chance


cdef enum:
    # The chance that a game's position begins a walk. More walks are cheaper labels, but more alike, and the network
    # then learns games by heart. It is less with few pieces, since games linger in endings, and less in the opening,
    # which is soon learnt.
    WALK_PERCENT = 30
    PERCENT_FOR_EACH_PIECE = 2
    FEWEST_PIECES = 3
    OPENING_PIECES = 29
    OPENING_WALK_PERCENT = 10
    SHORTEST_WALK = 6
    LONGEST_WALK = 19
    MOST_SETTLING_PLIES = 10
    RASH_PERCENT = 5  # of random moves that lose material are tried all the same
    CAPTURE_PERCENT = 10  # of random moves are drawn from the captures
    DRAWS = 6  # tries for a sound move
    LOPSIDED = 240  # centipawns, past which most walks end
    LOPSIDED_PERCENT = 25  # of them go on
    LABELS_KEPT = 4096  # several games' worth


cdef Move winning_capture(const Position* position, int least_gain) noexcept nogil:
    """Of the captures that gain so much by SEE, the one with the most valuable victim; or NO_MOVE."""
    cdef Move moves[MAX_MOVES]
    cdef Move best = NO_MOVE
    cdef int index, rank, best_rank = -MATING
    for index in range(noisy_moves(position, moves)):
        rank = see_value(captured_kind(position, moves[index])) - kind_of(moved_piece(position, moves[index]))
        if rank > best_rank and see_reaches(position, moves[index], least_gain):
            best, best_rank = moves[index], rank
    return best


cdef int walk_percent(const Position* position) noexcept nogil:
    cdef int pieces = popcount(occupancy(position))
    if pieces >= OPENING_PIECES:
        return OPENING_WALK_PERCENT
    return min(PERCENT_FOR_EACH_PIECE * (pieces - FEWEST_PIECES), <int>WALK_PERCENT)


@cython.final
cdef class NetworkGames(Games):
    cdef StockfishNetwork teacher
    # Walks often transpose. A position met again is neither judged nor recorded again.
    cdef Key labelled[LABELS_KEPT]
    cdef int labels[LABELS_KEPT]

    def __cinit__(self, _seed, _evaluator, _starts, _records, StockfishNetwork teacher not None):
        self.teacher = teacher

    cdef Move random_move(self, const Position* position) noexcept:
        """Mostly one that loses nothing; NO_MOVE if there is none at all."""
        cdef Move moves[MAX_MOVES]
        cdef Move move = NO_MOVE
        cdef int count = noisy_moves(position, moves) if chance(&self.seed, CAPTURE_PERCENT) else 0
        count = count or legal_moves(position, moves)
        for _ in range(DRAWS if count else 0):
            move = moves[below(&self.seed, count)]
            if see_reaches(position, move, 0) or chance(&self.seed, RASH_PERCENT):
                break
        return move

    cdef int label(self, const Game* game, Position* position) noexcept:
        """Play on to a quiet position and record it. Returns its score for the side that moved into the first one."""
        cdef Position before
        cdef Move move
        cdef int sign = -1, slot
        for _ in range(MOST_SETTLING_PLIES):
            move = winning_capture(position, 0 if position.checkers else 1)
            if move == NO_MOVE and position.checkers:
                move = self.random_move(position)
            if move == NO_MOVE:
                break
            before, sign = position[0], -sign
            make_move(&before, move, position)
        if position.checkers or is_insufficient_material(position) or not count_moves(position):
            return -sign * MATING if position.checkers else 0
        slot = position.key % LABELS_KEPT
        if self.labelled[slot] != position.key:
            self.labelled[slot], self.labels[slot] = position.key, self.teacher.label(position)
            self.record(game, position, self.labels[slot])
        return sign * self.labels[slot]

    cdef void walk(self, const Game* game) noexcept:
        """At each step, label what follows from two random moves, and go on from the better."""
        cdef Position position = game.position, first, second
        cdef Move move, other
        cdef int score = game.score, other_score
        for _ in range(between(&self.seed, SHORTEST_WALK, LONGEST_WALK)):
            move, other = self.random_move(&position), self.random_move(&position)
            if move == NO_MOVE or (abs(score) > LOPSIDED and not chance(&self.seed, LOPSIDED_PERCENT)):
                return
            make_move(&position, move, &first)
            score = self.label(game, &first)
            if other != move:
                make_move(&position, other, &second)
                other_score = self.label(game, &second)
                if other_score > score:
                    first, score = second, other_score
            position = first

    cdef void advance(self, Game* game) noexcept:
        cdef Move moves[MOST_LINES + 1]
        cdef Position children[MOST_LINES]
        cdef int scores[MOST_LINES]
        cdef Position child, quiet
        cdef int count = self.propose(game, FEWEST_PROPOSALS, moves), index, at, score
        for index in range(count):
            make_move(&game.position, moves[index], &child)
            quiet, at = child, index
            score = self.label(game, &quiet)
            while at and score > scores[at - 1]:
                scores[at], children[at] = scores[at - 1], children[at - 1]
                at -= 1
            scores[at], children[at] = score, child
        self.go_on(game, children, scores, count)

    def fill(self):
        """One game at a time, since the teacher is quickest on a position that is like the last."""
        cdef Game game
        self.start(&game)
        while not self.is_full():
            self.advance(&game)
            if game.plies and chance(&self.seed, walk_percent(&game.position)):
                if not winning_capture(&game.position, 1):
                    self.walk(&game)
            PyErr_CheckSignals()
