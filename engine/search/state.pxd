"""All that one thread of the search knows. It lives on the heap, since threads get small stacks on some systems."""

from libc.stdint cimport int16_t, uint64_t

from engine.board._position cimport Position
from engine.board.types cimport MAX_MOVES, MAX_PLY, Bitboard, Key, Move
from engine.eval.endgames._endgames cimport ScoreRange
from engine.eval.nnue.accumulators cimport Accumulators
from engine.search._clock cimport Signals
from engine.search._tt cimport TT, TTEntry
from engine.search.piece_bonus cimport PieceBonus
from engine.search.tunables cimport Tunables


cdef enum:
    PIECE_TO_COUNT = 12 * 64  # a piece and the square that it moves to
    NO_PIECE_TO = PIECE_TO_COUNT  # a null move, or a move from before the root
    CORRECTIONS = 16384
    LOOK_BACK = 4  # plies that the search looks back at, so frames below the root
    GAME_KEYS = 104  # positions before the root that could still repeat within the fifty-move rule
    REDUCTION_LIMIT = 64
    MAX_SEARCHED_MOVES = 32
    ONE_PLY = 1024  # in reductions

cdef struct Histories:
    int16_t butterfly[2][2][2][4096]  # by colour, whether origin and target are threatened, and the two squares
    int16_t capture[PIECE_TO_COUNT][8]  # by the kind captured
    int16_t continuation[PIECE_TO_COUNT + 1][PIECE_TO_COUNT]  # by an earlier move

cdef struct Corrections:  # each by a hash of part of the position, and by the side to move
    int16_t pawn[CORRECTIONS][2]
    int16_t non_pawn[2][CORRECTIONS][2]
    int16_t continuation[CORRECTIONS * 4]  # by the last two moves

cdef struct Frame:  # one ply of the line being searched
    Move move
    Move killer
    int piece_to
    int16_t* continuation  # this move's row of that history
    int16_t* quiet_history  # this move's butterfly entry, or NULL if it is not quiet
    int static_eval
    int reduction  # plies that this move's search was reduced by
    int cutoff_count  # among this node and its siblings
    int pv_length

cdef struct Lists:  # the bulky part of a ply, apart so that the frames share cache lines
    int ranks[MAX_MOVES]
    Move moves[MAX_MOVES]
    Move pv[MAX_PLY + 1]  # the principal variation from here

cdef struct RootLine:
    int depth
    int selective_depth
    int score
    int bound
    int length
    Move moves[MAX_PLY + 1]

cdef struct Root:
    int move_count
    bint has_all_moves  # whether those are all the legal moves
    bint has_repeated  # whether the game has a position that would draw if it came once more
    int multipv  # the number of lines wanted
    int pv_index  # which of them is being searched
    int completed_count
    int surprise  # how far the score has risen since depth 1
    Move moves[MAX_MOVES]
    uint64_t nodes[MAX_MOVES]  # spent on each of those moves
    RootLine* current  # this depth's lines so far
    RootLine* completed  # the last depth's

cdef struct Switches:  # with pruning off, each of these can be turned off too, to see what it buys
    bint capture_order
    bint killers
    bint table
    bint windows
    bint quiescence

# Fathom's tb_probe_wdl_impl: both colours, kings down to pawns, the en passant square or 0, and whether White moves.
ctypedef unsigned (*TablebaseProbe)(
    uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, unsigned, unsigned char
) noexcept nogil

cdef struct State:
    uint64_t nodes
    uint64_t next_poll
    bint stopped
    int root_depth
    int selective_depth
    int null_move_min_ply  # the ply, while a null move is being verified
    int tablebase_pieces
    int tablebase_depth  # the least depth at which a node is probed
    bint ignores_fifty_move_rule  # whether a win of the tables counts even if that rule makes it a draw
    TablebaseProbe probe_tablebase
    uint64_t tablebase_hits
    uint64_t shared_nodes  # these two are copies for other threads to read
    uint64_t shared_tablebase_hits
    uint64_t node_limit
    uint64_t next_heartbeat
    Signals* signals
    void* worker  # the owner, whom the next two are called with
    uint64_t (*count_other_nodes)(void* worker) noexcept nogil
    void (*listener)(void* worker, int event, int first, int second) noexcept nogil
    bint reports
    TT tt
    Switches switches
    PieceBonus piece_bonus
    Tunables tunables
    Accumulators* accumulators
    Corrections* corrections  # the leading thread's, which all threads share
    Root root
    Frame frames[LOOK_BACK + MAX_PLY + 2]
    Key keys[GAME_KEYS + MAX_PLY + 1]
    Position positions[MAX_PLY + 1]
    Lists lists[MAX_PLY + 1]
    int16_t reductions[REDUCTION_LIMIT][REDUCTION_LIMIT]
    Histories histories
    Corrections own_corrections

cdef struct Node:  # what the steps of one call of the search share
    const Position* position
    Frame* frame
    int ply
    int depth
    int alpha
    int beta
    bint is_pv  # searched with an open window
    bint tt_pv  # a PV node now, or in an earlier search
    bint cut_node  # expected to fail high
    bint improving  # better for the side to move than two plies ago
    bint hunts  # the side to move may have a mate that the evaluation knows nothing of
    bint is_hunted  # or the other side may
    Move excluded
    ScoreRange known  # the scores that agree with the bitbases
    TTEntry tt_entry
    int raw_eval  # the static evaluation before corrections, as the TT keeps it
    int eval  # the corrected one, or the TT score where its bound makes that more exact
    Bitboard threatened
    Bitboard threatened_by_lesser[6]  # where each kind of piece is attacked by a less valuable one
    Bitboard check_squares[6]  # where each kind of piece would give check
    int best_score
    Move best_move
    int move_count

cdef struct SearchedMoves:  # moves that failed to raise alpha
    int count
    Move moves[MAX_SEARCHED_MOVES]


cdef inline Frame* frame_at(State* state, int ply) noexcept nogil:
    return &state.frames[LOOK_BACK + ply]


cdef inline int eval_gain(const Frame* frame) noexcept nogil:
    """How much better we stand than before the opponent's move. Both positions must have a static evaluation."""
    return frame.static_eval + (frame - 1).static_eval
