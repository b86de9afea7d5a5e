"""What a player has before them: the position, the moves that led to it, and how each legal move looks."""

from libc.string cimport memset

from engine._eval cimport evaluate
from engine.board._bitboards cimport pop_square
from engine.board._movegen cimport legal_moves
from engine.board._position cimport Position
from engine.board.types cimport MAX_MOVES, NO_KIND, NO_MOVE, NO_SQUARE, Bitboard, Move, kind_of
from engine.human.glance cimport ALL_MOVES, CAPTURES, Glance, score_after
from engine.human.prospects cimport Prospects, prospects_of, threats_of
from engine.native.system cimport lowest_bit
from engine.eval.nnue.accumulators cimport Accumulators


cdef enum:
    REMEMBERED_PLIES = 14
    AGES = REMEMBERED_PLIES // 2 + 1  # the moves since a piece arrived; the last is for any longer ago
    RECENT_PLIES = 4
    # Only so many of the best moves after captures, and every check, are tried against all replies.
    SECOND_LOOKS = 7
    UNSEARCHED = -32000

cdef struct Played:  # NO_SQUARE and NO_KIND where the game does not reach back so far, or the side passed
    int origin
    int target
    int kind
    int victim

cdef struct Candidate:  # scores are for its player
    Move move
    Move reply
    bint checks
    int at_once
    int after_captures
    int after_replies  # or UNSEARCHED
    int capture_rank  # among the moves, by the two scores above
    int reply_rank

cdef struct Scene:
    const Position* position  # the game's earlier positions lie just before it
    int earlier  # how many of them there are
    Played played[RECENT_PLIES]  # the latest first
    unsigned char ages[64]
    Prospects ours
    Prospects threats
    int static_score
    int best_after_captures
    int best_after_replies
    int count
    Candidate candidates[MAX_MOVES]


cdef inline void recall(Scene* scene) noexcept nogil:
    """Work out the last moves from the positions that they left."""
    cdef const Position* before
    cdef Bitboard left, reached
    cdef int back, target
    memset(scene.ages, AGES - 1, 64)
    for back in range(RECENT_PLIES):
        scene.played[back] = Played(NO_SQUARE, NO_SQUARE, NO_KIND, NO_KIND)
    for back in range(min(scene.earlier, <int>REMEMBERED_PLIES) - 1, -1, -1):
        before = scene.position - back - 1
        left = before.colours[before.turn] & ~before[1].colours[before.turn]
        reached = before[1].colours[before.turn] & ~before.colours[before.turn]
        if left and reached and back < RECENT_PLIES:
            target = lowest_bit(reached)
            scene.played[back] = Played(
                lowest_bit(left), target, kind_of(before[1].squares[target]), kind_of(before.squares[target])
            )
        while reached:
            scene.ages[pop_square(&reached)] = back // 2


cdef inline void look_at_captures(Scene* scene, Glance* glance, const Move* moves) noexcept nogil:
    cdef Candidate* candidate
    cdef int index
    scene.best_after_captures = UNSEARCHED
    for index in range(scene.count):
        candidate = &scene.candidates[index]
        glance.reply = NO_MOVE
        candidate.move = moves[index]
        candidate.after_captures = score_after(glance, candidate.move, CAPTURES)
        candidate.reply = glance.reply
        candidate.at_once = -evaluate(glance.accumulators, glance.line + 1, 1)
        candidate.after_replies = UNSEARCHED
        candidate.checks = glance.line[1].checkers != 0
        scene.best_after_captures = max(scene.best_after_captures, candidate.after_captures)


cdef inline void look_at_replies(Scene* scene, Glance* glance) noexcept nogil:
    cdef Candidate* candidate
    cdef int index, other, rival
    cdef Move killer = NO_MOVE
    scene.best_after_replies = UNSEARCHED
    for index in range(scene.count):
        candidate = &scene.candidates[index]
        candidate.capture_rank = 0
        for other in range(scene.count):
            rival = scene.candidates[other].after_captures + (other < index)  # ties go to the earlier move
            candidate.capture_rank += rival > candidate.after_captures
        if candidate.capture_rank < SECOND_LOOKS or candidate.checks:
            glance.reply = candidate.reply or killer
            candidate.after_replies = score_after(glance, candidate.move, ALL_MOVES)
            killer = candidate.reply = glance.reply
            scene.best_after_replies = max(scene.best_after_replies, candidate.after_replies)
    for index in range(scene.count):
        candidate = &scene.candidates[index]
        candidate.reply_rank = 0
        for other in range(scene.count):
            candidate.reply_rank += scene.candidates[other].after_replies > candidate.after_replies


cdef inline void take_in(Scene* scene, Accumulators* sums, const Position* position, int earlier) noexcept nogil:
    cdef Glance glance
    cdef Move moves[MAX_MOVES]
    glance.accumulators, glance.line[0] = sums, position[0]
    scene.position, scene.earlier = position, earlier
    scene.count = legal_moves(position, moves)
    scene.ours, scene.threats = prospects_of(position), threats_of(position)
    scene.static_score = evaluate(sums, glance.line, 0)
    recall(scene)
    look_at_captures(scene, &glance, moves)
    look_at_replies(scene, &glance)
