"""Training games, whose moves a teacher chooses. `_network_games` and `_uci_games` each put one kind of teacher to it.

The games are meant to look like the leaves of a search, not like good chess. Our own evaluation proposes a few moves,
blurred by noise, and the teacher judges only those: that costs a fraction of a full search, and spends it where we are
too hopeful. The side that is ahead gets more noise, which keeps most games close while their material drifts apart.
"""

from engine._eval cimport evaluate
from engine.board._movegen cimport count_moves, legal_moves, noisy_moves
from engine.board._position cimport is_insufficient_material, is_noisy, make_move, occupancy
from engine.board.see cimport see_reaches
from engine.board.types cimport MAX_MOVES, next_random
from engine.native.system cimport popcount
from zermelo.training.datagen.rng cimport below, chance
from zermelo.training.datagen.records cimport Record, write_record
from zermelo.training.datagen.set_ups cimport START_COLUMNS, random_ending, random_opening, read_start

MAX_LINES = MOST_LINES

cdef enum:
    GIVEN_START_PERCENT = 76  # of games, when there are starts
    GIVEN_START_PLIES = 120
    ENDING_PERCENT = 15  # of the other games
    LONGEST_GAME = 300
    WILD_PERCENT = 50  # of proposals have one move that is wholly random
    MOVES_WEIGHED = 12  # at random, and any other captures. All of them would cost a third more, and teach no more.
    SETTLING_PLIES = 3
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


cdef inline bint is_handicapped(const Game* game) noexcept nogil:
    return game.score > AHEAD and game.noise > CAREFUL_NOISE


cdef inline bint is_fresh(const Game* game, const Position* position) noexcept nogil:
    cdef int back
    for back in range(min(game.plies, REMEMBERED)):
        if game.recent[back] == position.key:
            return False
    return True


cdef class Games:
    """Fills `records`. Each row of `starts` is a position that a game may begin from."""

    def __cinit__(self, uint64_t seed, Evaluator evaluator not None, starts, records, *_):
        self.seed, self.evaluator, self.starts, self.records = next_random(&seed), evaluator, starts, records
        if self.starts.shape[1] != START_COLUMNS:
            raise ValueError("these are not starts")

    cdef bint is_full(self) noexcept:
        return (self.filled + 1) * <Py_ssize_t>sizeof(Record) > self.records.shape[0]

    cdef void record(self, const Game* game, const Position* position, int score) noexcept:
        if abs(score) <= LARGEST_LABEL and not self.is_full():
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
        elif chance(&self.seed, ENDING_PERCENT):
            random_ending(&self.seed, &game.position)
        else:
            random_opening(&self.seed, &game.position)
        game.number = self.started
        game.plies = game.score = 0
        game.noise = LEAST_NOISE + below(&self.seed, 1 + below(&self.seed, MOST_NOISE))
        self.started += 1

    cdef int settled(self, Position* position, int ply, int alpha, int beta) noexcept:
        """The score once sound captures are played out, for a few plies."""
        cdef Move moves[MAX_MOVES]
        cdef int best = evaluate(&self.evaluator.accumulators, position, ply), index
        if best >= beta or ply >= SETTLING_PLIES:
            return best
        for index in range(noisy_moves(position, moves)):
            if best < beta and see_reaches(position, moves[index], 0):
                make_move(position, moves[index], position + 1)
                best = max(best, -self.settled(position + 1, ply + 1, -beta, -max(alpha, best)))
        return best

    cdef int propose(self, const Game* game, int wanted, Move* best) noexcept:
        """Write the moves that the teacher is to judge, and return their number."""
        cdef Move moves[MAX_MOVES]
        cdef Position line[SETTLING_PLIES + 2]
        cdef int scores[MOST_LINES + 1]
        cdef int count = legal_moves(&game.position, moves), index, score, at, blur
        wanted = min(max(wanted, <int>FEWEST_PROPOSALS), count)
        cdef int wild = below(&self.seed, count) if chance(&self.seed, WILD_PERCENT) else -1
        cdef int noise = game.noise + LEADER_NOISE * is_handicapped(game)
        cdef int unweighed = MOVES_WEIGHED
        line[0] = game.position
        for at in range(wanted):
            scores[at] = -MATING
        for index in range(count):
            if index != wild and not is_noisy(&line[0], moves[index]) and below(&self.seed, count - index) >= unweighed:
                continue
            unweighed -= 1
            make_move(&line[0], moves[index], &line[1])
            blur = below(&self.seed, noise)
            score = MATING if index == wild else blur - self.settled(&line[1], 1, -MATING, blur - scores[wanted - 1])
            at = wanted
            while at and score > scores[at - 1]:
                scores[at], best[at] = scores[at - 1], best[at - 1]
                at -= 1
            scores[at], best[at] = score, moves[index]
        return wanted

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
        game.recent[game.plies % REMEMBERED] = game.position.key
        game.position, game.score = children[chosen], -scores[chosen]
        game.plies += 1
