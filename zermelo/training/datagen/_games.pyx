"""Training games, a few of whose positions a teacher labels.

A side tries random moves and takes them back, asking for less after each try, until the best so far will do. So the
tries are what a search evaluates: a line of fair moves, and then any move. Our own evaluation judges them, so the games
go where it is too hopeful. A static score is trusted only where nothing hangs, so checks and winning captures are
played out first.

A network errs alike in positions that are a few moves apart, and given them all it learns the game by heart. So only
about one try in ten is labelled.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from engine._eval cimport Evaluator, evaluate
from engine.board._movegen cimport count_moves, legal_moves
from engine.board._position cimport Position, is_insufficient_material, occupancy
from engine.board.types cimport MAX_MOVES, Move, next_random
from engine.native.system cimport popcount
from engine.search.scores cimport MATE
from zermelo.training.datagen._teachers cimport Teacher
from zermelo.training.datagen.moves cimport draw_move, settle, try_move
from zermelo.training.datagen.records cimport Record, write_record
from zermelo.training.datagen.rng cimport below, between, chance
from zermelo.training.datagen.set_ups cimport START_COLUMNS, random_start, read_start, write_start

import numpy as np

from engine.errors import InputError

MAX_LINES = 8

cdef enum:
    GIVEN_START_PERCENT = 88  # of games, when there are starts
    FEWEST_PLIES = 10
    MOST_PLIES = 70
    MOST_TRIES = 10
    STALE_PLIES = 24  # without a capture or a pawn's move
    WALK_PERCENT = 5  # of games take nothing back
    HANDICAP_PERCENT = 70  # of games let the side that is ahead play any move that keeps it so
    GIVEN_UP_PERCENT = 30  # of games end at each move while one side is winning, or few pieces are left
    FEW_PIECES = 4
    OPENING_PIECES = 31
    SHORTEST_GAP = 27  # between two labelled tries, in the interest of those between
    LONGEST_GAP = 36
    # In the units of our own evaluation
    LEAST_PATIENCE = 5
    MOST_PATIENCE = 60
    AHEAD = 200
    CLOSE = 375
    WINNING = 625
    DECIDED = 2250
    # In the teacher's centipawns
    LARGEST_LABEL = 2500
    MOST_REFUSED = 1000  # labels in a row beyond that: such a teacher would never fill a shard

cdef struct Game:
    Position line[2]  # the position, and where a try has led
    int score  # for the side to move
    int patience  # how much less a side asks for after each try
    bint has_handicap
    int gap  # what is left of it
    int lines_left  # tries to label before the next gap


cdef inline int interest(const Position* position, int score) noexcept nogil:
    """From 1 to 4. Decided positions teach less, and so do openings and the smallest endings, which are soon learnt."""
    cdef int pieces = popcount(occupancy(position))
    return 1 + (abs(score) < CLOSE) + (abs(score) < 2 * CLOSE) + (FEW_PIECES + 1 < pieces < OPENING_PIECES)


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
    cdef uint32_t finished
    cdef Evaluator proposer
    cdef Teacher teacher
    cdef int lines  # tries that are labelled in a row
    cdef const uint64_t[:, ::1] starts
    cdef uint8_t[::1] records
    cdef Py_ssize_t filled, refused

    def __cinit__(self, uint64_t seed, Evaluator proposer not None, Teacher teacher not None, lines, starts, records):
        self.seed, self.proposer, self.teacher, self.lines = next_random(&seed), proposer, teacher, lines
        self.starts, self.records = starts, records
        if self.starts.shape[1] != START_COLUMNS or not 1 <= lines <= MAX_LINES:
            raise ValueError("these are not starts, or too many lines")

    cdef bint is_full(self) noexcept:
        return (self.filled + 1) * <Py_ssize_t>sizeof(Record) > self.records.shape[0]

    cdef void record(self, const Position* position) except *:
        cdef int label = self.teacher.label(position)
        self.refused = self.refused + 1 if abs(label) > LARGEST_LABEL else 0
        if not self.refused:
            write_record(<Record*>&self.records[0] + self.filled, position, label, self.finished)
            self.filled += 1

    cdef int judge_try(self, Game* game) except? -1:
        """Its score for the side that tried it. Once the gap is over, it is labelled too."""
        cdef const Position* tried = &game.line[1]
        cdef int score = evaluate(&self.proposer.accumulators, tried, 1)
        game.gap -= interest(tried, score)
        if game.gap <= 0 and not self.is_full() and not is_insufficient_material(tried) and count_moves(tried):
            self.record(tried)
            game.lines_left -= 1
            if not game.lines_left:
                game.gap, game.lines_left = between(&self.seed, SHORTEST_GAP, LONGEST_GAP), self.lines
        return score if tried.turn == game.line[0].turn else -score

    cdef bint advance(self, Game* game) except -1:
        """Go on from the best try. False if there was none."""
        cdef Move moves[MAX_MOVES]
        cdef Position best
        cdef int count = legal_moves(game.line, moves), tries = 0, best_score = -MATE, score
        cdef int wanted = game.score
        while count and tries < MOST_TRIES:
            if try_move(&self.seed, game.line, draw_move(&self.seed, game.line, moves, &count), &game.line[1]):
                score, tries, wanted = self.judge_try(game), tries + 1, wanted - game.patience
                if score > best_score:
                    best, best_score = game.line[1], score
                if best_score >= wanted or (game.has_handicap and best_score >= AHEAD):
                    break
        if tries:
            game.score = best_score if best.turn == game.line[0].turn else -best_score
            game.line[0] = best
        return tries > 0

    cdef bint is_over(self, const Game* game) noexcept:
        cdef const Position* position = game.line
        if abs(game.score) > DECIDED or position.halfmove_clock > STALE_PLIES or is_insufficient_material(position):
            return True
        if abs(game.score) > WINNING or popcount(occupancy(position)) <= FEW_PIECES:
            return chance(&self.seed, GIVEN_UP_PERCENT)
        return False

    cdef void set_up(self, Position* position) noexcept:
        cdef Position other
        if self.starts.shape[0] and chance(&self.seed, GIVEN_START_PERCENT):
            # Of two, the one with fewer pieces: people's games have more openings than endings.
            read_start(&self.starts[below(&self.seed, <int>self.starts.shape[0]), 0], position)
            read_start(&self.starts[below(&self.seed, <int>self.starts.shape[0]), 0], &other)
            if popcount(occupancy(&other)) < popcount(occupancy(position)):
                position[0] = other
        else:
            random_start(&self.seed, position)

    cdef void play(self) except *:
        cdef Game game
        cdef int plies = between(&self.seed, FEWEST_PLIES, MOST_PLIES)
        self.set_up(game.line)
        if not settle(&self.seed, game.line):
            return
        game.score = evaluate(&self.proposer.accumulators, game.line, 0)
        game.patience = LEAST_PATIENCE + below(&self.seed, 1 + below(&self.seed, MOST_PATIENCE))
        if chance(&self.seed, WALK_PERCENT):
            game.patience, plies = MATE, plies // 2
        game.has_handicap = chance(&self.seed, HANDICAP_PERCENT)
        game.gap, game.lines_left = between(&self.seed, SHORTEST_GAP, LONGEST_GAP), self.lines
        while plies and self.advance(&game) and not self.is_over(&game):
            plies -= 1
        self.finished += 1

    def fill(self):
        while not self.is_full():
            self.play()
            if self.refused >= MOST_REFUSED:
                cause = f"{MOST_REFUSED:,} labels in a row were mates or beyond {LARGEST_LABEL:,} centipawns"
                raise InputError(f"{self.teacher.name} cannot be the teacher: {cause}, which are not recorded")
            PyErr_CheckSignals()
