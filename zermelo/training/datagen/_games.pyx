"""Training games, whose positions a teacher labels.

The games are meant to look like the leaves of a search, not like good chess. Our own evaluation proposes a few moves,
blurred by noise, and the teacher judges only those: that costs a fraction of a full search, and spends it where we are
too hopeful. The side that is ahead gets more noise, which keeps most games close while their material drifts apart.

A search spends most of its nodes on moves that nobody would play, and short random walks that branch off each game
stand in for those. A static score is trusted only where nothing hangs, so checks and winning captures are played out.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from engine._eval cimport Evaluator
from engine.board._movegen cimport count_moves
from engine.board._position cimport Position, is_insufficient_material, make_move, occupancy
from engine.board.types cimport NO_MOVE, Key, Move, next_random
from engine.native.system cimport popcount
from engine.search.scores cimport MATE
from zermelo.training.datagen._teachers cimport Teacher
from zermelo.training.datagen.moves cimport MOST_LINES, propose, random_move, winning_capture
from zermelo.training.datagen.records cimport Record, write_record
from zermelo.training.datagen.rng cimport below, between, chance
from zermelo.training.datagen.set_ups cimport START_COLUMNS, random_start, read_start, write_start

import numpy as np

from engine.errors import InputError

MAX_LINES = MOST_LINES

cdef enum:
    RECENT = 16  # plies within which a game may not repeat itself
    GIVEN_START_PERCENT = 76  # of games, when there are starts
    GIVEN_START_PLIES = 120
    LONGEST_GAME = 300
    SECOND_BEST_PERCENT = 15
    GIVEN_UP_PERCENT = 20  # of games end at each move while one side is winning
    STALE_PLIES = 30  # without a capture or a pawn's move
    # In the units of our own evaluation
    LEAST_NOISE = 5
    MOST_NOISE = 40
    CAREFUL_NOISE = 30  # a game with no more than this does not hold back the side that is ahead
    LEADER_NOISE = 400
    # In the teacher's centipawns
    AHEAD = 120
    PLAYABLE_LOSS = 40
    WINNING = 250
    DECIDED = 900
    LARGEST_LABEL = 2500
    MOST_REFUSED = 1000  # labels in a row beyond that: such a teacher would never fill a shard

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
    LOPSIDED = 240  # centipawns, past which most walks end
    LOPSIDED_PERCENT = 25  # of them go on
    LABELS_KEPT = 4096  # several games' worth

cdef struct Game:
    Position position
    Key recent[RECENT]
    uint32_t number
    int plies
    int most_plies
    int score  # for the side to move
    int noise


cdef inline bint is_handicapped(const Game* game) noexcept nogil:
    return game.score > AHEAD and game.noise > CAREFUL_NOISE


cdef inline bint is_fresh(const Game* game, const Position* position) noexcept nogil:
    cdef int back
    for back in range(min(game.plies, RECENT)):
        if game.recent[back] == position.key:
            return False
    return True


cdef int walk_percent(const Position* position) noexcept nogil:
    cdef int pieces = popcount(occupancy(position))
    if pieces >= OPENING_PIECES:
        return OPENING_WALK_PERCENT
    return min(PERCENT_FOR_EACH_PIECE * (pieces - FEWEST_PIECES), <int>WALK_PERCENT)


def random_starts(Py_ssize_t count, uint64_t seed):
    """Rows like those of `read_starts`, for the games that begin from nobody's position."""
    cdef uint64_t[:, ::1] starts = np.empty((count, START_COLUMNS), np.uint64)
    cdef Position position
    cdef Py_ssize_t index
    for index in range(count):
        random_start(&seed, &position)
        write_start(&starts[index, 0], &position)
    return np.asarray(starts)


@cython.final
cdef class Games:
    """Fills `records`. Each row of `starts` is a position that a game may begin from."""

    cdef uint64_t seed
    cdef uint32_t started
    cdef Evaluator proposer
    cdef Teacher teacher
    cdef int lines  # moves that the teacher judges at each turn
    cdef const uint64_t[:, ::1] starts
    cdef uint8_t[::1] records
    cdef Py_ssize_t filled, refused
    # Walks often transpose. A position met again is neither judged nor recorded again.
    cdef Key labelled[LABELS_KEPT]
    cdef int labels[LABELS_KEPT]

    def __cinit__(self, uint64_t seed, Evaluator proposer not None, Teacher teacher not None, lines, starts, records):
        self.seed, self.proposer, self.teacher, self.lines = next_random(&seed), proposer, teacher, lines
        self.starts, self.records = starts, records
        if self.starts.shape[1] != START_COLUMNS or not 1 <= lines <= MOST_LINES:
            raise ValueError("these are not starts, or too many lines")

    cdef bint is_full(self) noexcept:
        return (self.filled + 1) * <Py_ssize_t>sizeof(Record) > self.records.shape[0]

    cdef void record(self, const Game* game, const Position* position, int score) noexcept:
        self.refused = self.refused + 1 if abs(score) > LARGEST_LABEL else 0
        if not self.refused and not self.is_full():
            write_record(<Record*>&self.records[0] + self.filled, position, score, game.number)
            self.filled += 1

    cdef void start(self, Game* game) noexcept:
        cdef Position other
        game.most_plies = LONGEST_GAME
        if self.starts.shape[0] and chance(&self.seed, GIVEN_START_PERCENT):
            # Of two, the one with fewer pieces: people's games have more openings than endings.
            read_start(&self.starts[below(&self.seed, <int>self.starts.shape[0]), 0], &game.position)
            read_start(&self.starts[below(&self.seed, <int>self.starts.shape[0]), 0], &other)
            if popcount(occupancy(&other)) < popcount(occupancy(&game.position)):
                game.position = other
            game.most_plies = GIVEN_START_PLIES
        else:
            random_start(&self.seed, &game.position)
        game.number = self.started
        game.plies = game.score = 0
        game.noise = LEAST_NOISE + below(&self.seed, 1 + below(&self.seed, MOST_NOISE))
        self.started += 1

    cdef void go_on(self, Game* game, const Position* children, const int* scores, int count) noexcept:
        """Play to one of the positions that the teacher has scored for the mover, best first; or start a new game."""
        cdef int rank, chosen = -1
        for rank in range(count):
            if is_fresh(game, &children[rank]) and (
                chosen < 0
                or (is_handicapped(game) and scores[rank] > 0)
                or (scores[rank] > scores[0] - PLAYABLE_LOSS and chance(&self.seed, SECOND_BEST_PERCENT))
            ):
                chosen = rank
        if (
            chosen < 0
            or abs(scores[chosen]) > DECIDED
            or (abs(scores[chosen]) > WINNING and chance(&self.seed, GIVEN_UP_PERCENT))
            or game.plies >= game.most_plies
            or children[chosen].halfmove_clock > STALE_PLIES
            or is_insufficient_material(&children[chosen])
            or not count_moves(&children[chosen])
        ):
            self.start(game)
            return
        game.recent[game.plies % RECENT] = game.position.key
        game.position, game.score = children[chosen], -scores[chosen]
        game.plies += 1

    cdef int label(self, const Game* game, Position* position) except? -1:
        """Play on to a quiet position and record it. Returns its score for the side that moved into the first one."""
        cdef Position before
        cdef Move move
        cdef int sign = -1, slot
        for _ in range(MOST_SETTLING_PLIES):
            move = winning_capture(position, 0 if position.checkers else 1)
            if move == NO_MOVE and position.checkers:
                move = random_move(&self.seed, position)
            if move == NO_MOVE:
                break
            before, sign = position[0], -sign
            make_move(&before, move, position)
        if position.checkers or is_insufficient_material(position) or not count_moves(position):
            return -sign * MATE if position.checkers else 0
        slot = position.key % LABELS_KEPT
        if self.labelled[slot] != position.key:
            self.labelled[slot], self.labels[slot] = position.key, self.teacher.label(position)
            self.record(game, position, self.labels[slot])
        return sign * self.labels[slot]

    cdef void walk(self, const Game* game) except *:
        """At each step, label what follows from two random moves, and go on from the better."""
        cdef Position position = game.position, first, second
        cdef Move move, other
        cdef int score = game.score, other_score
        for _ in range(between(&self.seed, SHORTEST_WALK, LONGEST_WALK)):
            move, other = random_move(&self.seed, &position), random_move(&self.seed, &position)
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

    cdef void advance(self, Game* game) except *:
        cdef Move moves[MOST_LINES + 1]
        cdef Position children[MOST_LINES]
        cdef int scores[MOST_LINES]
        cdef Position child, quiet
        cdef int noise = game.noise + LEADER_NOISE * is_handicapped(game), index, at, score
        cdef int count = propose(&self.seed, &self.proposer.accumulators, &game.position, noise, self.lines, moves)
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
            if self.refused >= MOST_REFUSED:
                cause = f"{MOST_REFUSED:,} labels in a row were mates or beyond {LARGEST_LABEL:,} centipawns"
                raise InputError(f"{self.teacher.name} cannot be the teacher: {cause}, which are not recorded")
            PyErr_CheckSignals()
