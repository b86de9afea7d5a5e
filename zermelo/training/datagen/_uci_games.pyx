"""Many games at once, steered by a UCI teacher's answers, each of which also labels a few quiet positions."""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdlib cimport strtol
from libc.string cimport memchr, memcmp, memcpy, strlen

from engine.board._movegen cimport count_moves
from engine.board._notation cimport read_move, write_fen, write_move
from engine.board._position cimport Position, is_noisy, king_square, make_move
from engine.board.types cimport NO_MOVE, Move, bit, seen_by
from zermelo.training.datagen._games cimport MATING, MOST_LINES, Game, Games

from engine.errors import InputError


cdef enum:
    REQUEST_BYTES = 256

cdef struct Answer:  # one of the teacher's lines; its text runs from `moves` to `end`
    int score
    const char* moves
    const char* end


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
cdef class UciGames(Games):
    """Send `requests()` to the teacher and give what it says to `absorb`, until `records` is full."""

    cdef Game* games
    cdef int count, lines
    cdef bytes go

    def __cinit__(self, _seed, _evaluator, _starts, _records, int count, bytes go, int lines):
        if not 1 <= lines <= MOST_LINES or len(go) > REQUEST_BYTES // 4:
            raise ValueError("the request would not fit")
        self.games = <Game*>PyMem_Calloc(count, sizeof(Game))
        if not self.games:
            raise MemoryError
        self.count, self.go, self.lines = count, go, lines
        for index in range(count):
            self.start(&self.games[index])

    def __dealloc__(self):
        PyMem_Free(self.games)

    cdef void start(self, Game* game) noexcept:
        """The teacher may not know Chess960, so only a king on the e-file may castle, with a rook in the corner."""
        cdef int colour
        Games.start(self, game)
        for colour in range(2):
            if king_square(&game.position, colour) != seen_by(colour, 4):
                game.position.castling_rooks &= game.position.colours[colour ^ 1]
        game.position.castling_rooks &= bit(0) | bit(7) | bit(56) | bit(63)

    cdef char* write_request(self, const Game* game, char* end) noexcept:
        cdef Move moves[MOST_LINES + 1]
        cdef int index
        end = append(end, "position fen ")
        end += write_fen(&game.position, False, end)
        end = append(append(append(end, " 0 1\n"), self.go), " searchmoves")
        for index in range(self.propose(game, self.lines, moves)):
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
        if not position.checkers and (score or count_moves(&position)):
            self.record(game, &position, score)

    cdef void advance(self, Game* game, Answer* answers, int count) except *:
        cdef Position children[MOST_LINES]
        cdef int scores[MOST_LINES]
        cdef Move move
        cdef int rank = 0
        while rank < count and (move := next_move(&game.position, &answers[rank])) != NO_MOVE:
            make_move(&game.position, move, &children[rank])
            self.label(game, &children[rank], answers[rank])
            scores[rank] = answers[rank].score
            rank += 1
        self.go_on(game, children, scores, rank)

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
