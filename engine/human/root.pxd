"""What the features are computed from: the position, the last moves, and shallow searches of each legal move."""

from libc.string cimport memset

from engine._eval cimport evaluate
from engine.board._bitboards cimport pop_square
from engine.board._movegen cimport legal_moves
from engine.board._position cimport Position
from engine.board.types cimport MAX_MOVES, NO_KIND, NO_MOVE, NO_SQUARE, Bitboard, Move, kind_of
from engine.human.shallow_search cimport ALL_MOVES, CAPTURES, ShallowSearch, score_after
from engine.human.tactics cimport Tactics, tactics_of, threats_of
from engine.native.system cimport lowest_bit
from engine.eval.nnue.accumulators cimport Accumulators


cdef enum:
    HISTORY_PLIES = 14
    AGES = HISTORY_PLIES // 2 + 1  # the moves since a piece arrived; the last is for any longer ago
    RECENT_PLIES = 4
    # Only so many of the best moves after captures, and every check, are tried against all replies.
    SEARCHED_IN_FULL = 7
    UNSEARCHED = -32000

cdef struct PlayedMove:  # NO_SQUARE and NO_KIND where the game is not that long, or the side passed
    int origin
    int target
    int kind
    int victim

cdef struct Candidate:  # scores are for its player
    Move move
    Move reply
    bint checks
    int static_score
    int after_captures
    int after_replies  # or UNSEARCHED
    int capture_rank  # among the moves, by the two scores above
    int reply_rank

cdef struct Root:
    const Position* position  # the game's earlier positions lie just before it
    int earlier  # how many of them there are
    PlayedMove played[RECENT_PLIES]  # the latest first
    unsigned char ages[64]
    Tactics ours
    Tactics threats
    int static_score
    int best_after_captures
    int best_after_replies
    int count
    Candidate candidates[MAX_MOVES]


cdef inline void find_last_moves(Root* root) noexcept nogil:
    """Work out the last moves from the positions that they left."""
    cdef const Position* before
    cdef Bitboard left, reached
    cdef int back, target
    memset(root.ages, AGES - 1, 64)
    for back in range(RECENT_PLIES):
        root.played[back] = PlayedMove(NO_SQUARE, NO_SQUARE, NO_KIND, NO_KIND)
    for back in range(min(root.earlier, <int>HISTORY_PLIES) - 1, -1, -1):
        before = root.position - back - 1
        left = before.colours[before.turn] & ~before[1].colours[before.turn]
        reached = before[1].colours[before.turn] & ~before.colours[before.turn]
        if left and reached and back < RECENT_PLIES:
            target = lowest_bit(reached)
            root.played[back] = PlayedMove(
                lowest_bit(left), target, kind_of(before[1].squares[target]), kind_of(before.squares[target])
            )
        while reached:
            root.ages[pop_square(&reached)] = back // 2


cdef inline void search_captures(Root* root, ShallowSearch* search, const Move* moves) noexcept nogil:
    cdef Candidate* candidate
    cdef int index
    root.best_after_captures = UNSEARCHED
    for index in range(root.count):
        candidate = &root.candidates[index]
        search.reply = NO_MOVE
        candidate.move = moves[index]
        candidate.after_captures = score_after(search, candidate.move, CAPTURES)
        candidate.reply = search.reply
        candidate.static_score = -evaluate(search.accumulators, search.line + 1, 1)
        candidate.after_replies = UNSEARCHED
        candidate.checks = search.line[1].checkers != 0
        root.best_after_captures = max(root.best_after_captures, candidate.after_captures)


cdef inline void search_replies(Root* root, ShallowSearch* search) noexcept nogil:
    cdef Candidate* candidate
    cdef int index, other, rival
    cdef Move killer = NO_MOVE
    root.best_after_replies = UNSEARCHED
    for index in range(root.count):
        candidate = &root.candidates[index]
        candidate.capture_rank = 0
        for other in range(root.count):
            rival = root.candidates[other].after_captures + (other < index)  # ties go to the earlier move
            candidate.capture_rank += rival > candidate.after_captures
        if candidate.capture_rank < SEARCHED_IN_FULL or candidate.checks:
            search.reply = candidate.reply or killer
            candidate.after_replies = score_after(search, candidate.move, ALL_MOVES)
            killer = candidate.reply = search.reply
            root.best_after_replies = max(root.best_after_replies, candidate.after_replies)
    for index in range(root.count):
        candidate = &root.candidates[index]
        candidate.reply_rank = 0
        for other in range(root.count):
            candidate.reply_rank += root.candidates[other].after_replies > candidate.after_replies


cdef inline void analyse_root(Root* root, Accumulators* stack, const Position* position, int earlier) noexcept nogil:
    cdef ShallowSearch search
    cdef Move moves[MAX_MOVES]
    search.accumulators, search.line[0] = stack, position[0]
    root.position, root.earlier = position, earlier
    root.count = legal_moves(position, moves)
    root.ours, root.threats = tactics_of(position), threats_of(position)
    root.static_score = evaluate(stack, search.line, 0)
    find_last_moves(root)
    search_captures(root, &search, moves)
    search_replies(root, &search)
