"""Many games at once, steered by a teacher's answers, each of which also labels a few quiet positions.

The games are meant to look like the leaves of a search, not like good chess. After a random opening, our own evaluation
proposes a few moves, blurred by noise, and the teacher judges only those: that costs a fraction of a full search, and
spends it where we are too hopeful. The side that is ahead gets more noise, which keeps most games close while their
material drifts apart.
"""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport strtol
from libc.string cimport memchr, memcmp, memcpy, strlen

from engine._eval cimport Evaluator, evaluate
from engine.board._movegen cimport count_moves, legal_moves, noisy_moves
from engine.board._notation cimport read_move, write_fen, write_move
from engine.board._position cimport (
    Position,
    clear_position,
    finish_setup,
    is_insufficient_material,
    is_noisy,
    make_move,
    place,
)
from engine.board.see cimport see_reaches, see_value
from engine.board.types cimport (
    BISHOP,
    KING,
    KNIGHT,
    MAX_MOVES,
    NO_KIND,
    NO_MOVE,
    PAWN,
    QUEEN,
    ROOK,
    Key,
    Move,
    next_random,
    piece_of,
    seen_by,
)
from zermelo.training.records cimport Record, write_record

from engine.errors import InputError

MAX_LINES = MOST_LINES

cdef enum:
    MOST_LINES = 8
    REQUEST_BYTES = 256
    REMEMBERED = 16  # plies within which a game may not repeat itself
    # Games
    FEWEST_RANDOM_PLIES = 6
    MOST_RANDOM_PLIES = 9
    SHUFFLED_PERCENT = 15  # start with the home ranks shuffled
    THINNED_PERCENT = 15  # start with pairs of pieces taken off, to see more endings
    THINNED_PIECE_PERCENT = 60
    THINNED_PAWN_PERCENT = 30
    RASH_PERCENT = 10  # of the random opening moves that lose more than a pawn are played all the same
    RESTART_PERCENT = 10
    WILD_PERCENT = 50  # of requests offer one move that is wholly random
    FEWEST_PROPOSALS = 3
    SETTLING_PLIES = 3
    SECOND_BEST_PERCENT = 15
    STALE_PLIES = 24  # without a capture or a pawn's move
    # In the units of our own evaluation
    LEAST_NOISE = 20
    MOST_NOISE = 200
    CAREFUL_NOISE = 30  # a game with no more than this does not hold back the side that is ahead
    LEADER_NOISE = 400
    # In the teacher's centipawns
    AHEAD = 120
    PLAYABLE_LOSS = 40
    DECIDED = 900
    LARGEST_LABEL = 2500
    MATING = 30000


cdef struct Game:
    Position position
    Key recent[REMEMBERED]
    uint32_t number
    int plies
    int score  # for the side to move
    int noise


cdef struct Answer:  # one of the teacher's lines; its text runs from `moves` to `end`
    int score
    const char* moves
    const char* end


cdef inline bint is_handicapped(const Game* game) noexcept nogil:
    return game.score > AHEAD and game.noise > CAREFUL_NOISE


cdef inline char* append(char* end, const char* text) noexcept nogil:
    memcpy(end, text, strlen(text))
    return end + strlen(text)


cdef inline const char* after(const char* text, const char* end, const char* word) noexcept nogil:
    """What follows the first `word` in the text, or NULL."""
    cdef Py_ssize_t length = strlen(word)
    while end - text >= length:
        if text[1] == word[1] and memcmp(text, word, length) == 0:
            return text + length
        text += 1
    return NULL


cdef int read_info(const char* text, const char* end, Answer* answers) noexcept nogil:
    """Enter a line that has an exact score and moves at its rank, and return that rank; 0 for any other line."""
    cdef const char* score = after(text, end, " score ")
    cdef const char* moves = after(score, end, " pv ") if score else NULL
    if not moves or after(score, moves, "bound "):
        return 0
    cdef const char* numbered = after(text, moves, " multipv ")
    cdef long rank = strtol(numbered, NULL, 10) if numbered else 1
    if not 1 <= rank <= MOST_LINES:
        return 0
    cdef long centipawns = strtol(score + 3, NULL, 10) if score[0] == c"c" else MATING
    answers[rank - 1] = Answer(<int>max(-MATING, min(centipawns, MATING)), moves, end)
    return <int>rank


cdef Move next_move(const Position* position, Answer* answer) except? 0:
    """Take the first move off a line; NO_MOVE when none is left."""
    while answer.moves < answer.end and answer.moves[0] <= c" ":
        answer.moves += 1
    cdef const char* word = answer.moves
    while answer.moves < answer.end and answer.moves[0] > c" ":
        answer.moves += 1
    cdef Move move = read_move(position, word, answer.moves - word)
    if move == NO_MOVE and answer.moves != word:
        raise InputError(f"the teacher gave a line with an illegal move, {word[:min(answer.moves - word, 8)]!r}")
    return move


@cython.final
cdef class Games:
    """Send `requests()` to the teacher and give what it says to `absorb`, until `records` is full."""

    cdef Game* games
    cdef int count, lines
    cdef uint64_t seed
    cdef uint32_t started
    cdef bytes go
    cdef Evaluator evaluator
    cdef uint8_t[::1] records
    cdef readonly Py_ssize_t filled

    def __cinit__(
        self, int count, uint64_t seed, bytes go, int lines, Evaluator evaluator not None, uint8_t[::1] records
    ):
        if not 1 <= lines <= MOST_LINES or len(go) > REQUEST_BYTES // 4:
            raise ValueError("the request would not fit")
        self.games = <Game*>PyMem_Calloc(count, sizeof(Game))
        if not self.games:
            raise MemoryError
        self.count, self.go, self.lines, self.evaluator, self.records = count, go, lines, evaluator, records
        self.seed = next_random(&seed)
        for index in range(count):
            self.start(&self.games[index])

    def __dealloc__(self):
        PyMem_Free(self.games)

    cdef int below(self, int bound) noexcept:
        return <int>((next_random(&self.seed) >> 32) * bound >> 32)

    cdef bint chance(self, int percent) noexcept:
        return self.below(100) < percent

    cdef void set_out(self, Position* position) noexcept:
        cdef int[8] kinds = [ROOK, KNIGHT, BISHOP, QUEEN, KING, BISHOP, KNIGHT, ROOK]
        cdef bint shuffled = self.chance(SHUFFLED_PERCENT), thinned = self.chance(THINNED_PERCENT)
        cdef int colour, file, other
        for file in range(8):
            if thinned and kinds[file] != KING and self.chance(THINNED_PIECE_PERCENT):
                kinds[file] = NO_KIND
        clear_position(position)
        for colour in range(2):
            for file in range(8 if shuffled else 0):
                other = self.below(file + 1)
                kinds[file], kinds[other] = kinds[other], kinds[file]
            for file in range(8):
                if kinds[file] != NO_KIND:
                    place(position, piece_of(kinds[file], colour), seen_by(colour, file))
                # Pawns stay on the file of the kings, so that nobody starts in check.
                if not thinned or shuffled or file == 4 or self.chance(100 - THINNED_PAWN_PERCENT):
                    place(position, piece_of(PAWN, colour), seen_by(colour, 8 + file))
        if not shuffled:
            position.castling_rooks = position.kinds[ROOK]
        finish_setup(position)

    cdef void start(self, Game* game) noexcept:
        cdef Move moves[MAX_MOVES]
        cdef Move move
        cdef Position child
        cdef bint sound
        cdef int plies = FEWEST_RANDOM_PLIES + self.below(MOST_RANDOM_PLIES - FEWEST_RANDOM_PLIES + 1)
        self.set_out(&game.position)
        while plies:
            move = moves[self.below(legal_moves(&game.position, moves))]
            make_move(&game.position, move, &child)
            sound = see_reaches(&game.position, move, -see_value(PAWN))
            if count_moves(&child) and (sound or self.chance(RASH_PERCENT)):
                game.position = child
                plies -= 1
            elif self.chance(RESTART_PERCENT):  # the way out of a position where no move will do
                self.set_out(&game.position)
        game.number = self.started
        game.plies = game.score = 0
        game.noise = LEAST_NOISE + self.below(1 + self.below(MOST_NOISE))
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

    cdef int propose(self, const Game* game, Move* best) noexcept:
        """Write the moves that the teacher is to judge, and return their number."""
        cdef Move moves[MAX_MOVES]
        cdef Position line[SETTLING_PLIES + 2]
        cdef int scores[MOST_LINES + 1]
        cdef int count = legal_moves(&game.position, moves), index, score, at, blur
        cdef int wanted = min(max(self.lines, <int>FEWEST_PROPOSALS), count)
        cdef int wild = self.below(count) if self.chance(WILD_PERCENT) else -1
        cdef int noise = game.noise + LEADER_NOISE * is_handicapped(game)
        line[0] = game.position
        for at in range(wanted):
            scores[at] = -MATING
        for index in range(count):
            make_move(&line[0], moves[index], &line[1])
            blur = self.below(noise)
            score = MATING if index == wild else blur - self.settled(&line[1], 1, -MATING, blur - scores[wanted - 1])
            at = wanted
            while at and score > scores[at - 1]:
                scores[at], best[at] = scores[at - 1], best[at - 1]
                at -= 1
            scores[at], best[at] = score, moves[index]
        return wanted

    cdef char* write_request(self, const Game* game, char* end) noexcept:
        cdef Move moves[MOST_LINES + 1]
        cdef int index
        end = append(end, "position fen ")
        end += write_fen(&game.position, False, end)
        end = append(append(append(end, " 0 1\n"), self.go), " searchmoves")
        for index in range(self.propose(game, moves)):
            end = append(end, " ")
            end += write_move(moves[index], False, end)
        return append(end, "\n")

    def requests(self):
        """For each game, a `position` and a `go`."""
        cdef char text[REQUEST_BYTES]
        return [text[:self.write_request(&self.games[index], text) - text] for index in range(self.count)]

    cdef void label(self, const Game* game, const Position* start, Answer answer) except *:
        """Record the first quiet position that the line reaches after the game's next move."""
        cdef Position position = start[0], child
        cdef int score = -answer.score
        cdef Move move = next_move(&position, &answer)
        while move != NO_MOVE and (position.checkers or is_noisy(&position, move)):
            make_move(&position, move, &child)
            position, score = child, -score
            move = next_move(&position, &answer)
        if position.checkers or abs(score) > LARGEST_LABEL or (score == 0 and not count_moves(&position)):
            return
        if (self.filled + 1) * <Py_ssize_t>sizeof(Record) <= self.records.shape[0]:
            write_record(<Record*>&self.records[0] + self.filled, &position, score, game.number)
            self.filled += 1

    cdef bint is_fresh(self, const Game* game, const Position* position) noexcept:
        cdef int back
        for back in range(min(game.plies, REMEMBERED)):
            if game.recent[back] == position.key:
                return False
        return True

    cdef void go_on(self, Game* game, const Position* position, int score) noexcept:
        if (
            abs(score) > DECIDED
            or position.halfmove_clock > STALE_PLIES
            or is_insufficient_material(position)
            or not count_moves(position)
        ):
            self.start(game)
            return
        game.recent[game.plies % REMEMBERED] = game.position.key
        game.position, game.score = position[0], score
        game.plies += 1

    cdef void advance(self, Game* game, Answer* answers, int count) except *:
        cdef Position children[MOST_LINES]
        cdef Move move
        cdef int rank, chosen = -1
        for rank in range(count):
            move = next_move(&game.position, &answers[rank])
            if move == NO_MOVE:
                break
            make_move(&game.position, move, &children[rank])
            self.label(game, &children[rank], answers[rank])
            if self.is_fresh(game, &children[rank]) and (
                chosen < 0
                or (is_handicapped(game) and answers[rank].score > 0)
                or (answers[rank].score > answers[0].score - PLAYABLE_LOSS and self.chance(SECOND_BEST_PERCENT))
            ):
                chosen = rank
        if chosen < 0:
            self.start(game)
        else:
            self.go_on(game, &children[chosen], -answers[chosen].score)

    def absorb(self, bytes said):
        """Read the teacher's answers to all of the requests, in their order."""
        cdef Answer answers[MOST_LINES]
        cdef const char* text = said
        cdef const char* last = text + len(said)
        cdef const char* end
        cdef int index = 0, count = 0
        while text < last and index < self.count:
            end = <const char*>memchr(text, c"\n", last - text)
            end = end if end else last
            if end - text >= 8 and memcmp(text, <const char*>"bestmove", 8) == 0:
                self.advance(&self.games[index], answers, count)
                index, count = index + 1, 0
            elif read_info(text, end, answers) == count + 1:
                count += 1
            text = end + 1
