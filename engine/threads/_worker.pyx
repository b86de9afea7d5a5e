"""One thread's search, as Python sees it: set it up, run it without the GIL, and read its lines."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.stdint cimport UINT64_MAX, uint64_t, uintptr_t
from libc.string cimport memset

from engine._eval cimport Evaluator, evaluate
from engine._search cimport iterative_deepening
from engine.board._board cimport Board
from engine.board._movegen cimport legal_moves
from engine.board.types cimport BLACK, MAX_MOVES, MAX_PLY, NO_MOVE, WHITE, Move, next_random
from engine.native.system cimport allocate_aligned, free_aligned, shared_load, shared_store
from engine.search._clock cimport Control
from engine.search._tt cimport TranspositionTable
from engine.search.outcomes cimport game_has_repeated
from engine.search.piece_bonus cimport PieceBonus
from engine.search.polling cimport ASPIRATION_FAILED, CURRENT_MOVE, HEARTBEAT_MICROSECONDS, ITERATION_DONE, POLL_NODES
from engine.search.pruning cimport fill_lmr_table
from engine.search.scores cimport EXACT, LOWER_BOUND, MATE, NO_SCORE, PROVEN, SLOWEST_MATE
from engine.search.state cimport (
    GAME_KEYS,
    LOOK_BACK,
    NO_PIECE_TO,
    Frame,
    Root,
    RootLine,
    State,
    Switches,
    TablebaseProbe,
)
from engine.search.tunables cimport Tunables

MATE_SCORE = MATE
SLOWEST_MATE_SCORE = SLOWEST_MATE
PROVEN_SCORE = PROVEN
BOUNDS = (None, "upper", "lower", None)  # in the order of scores.pxd


cdef tuple line_tuple(const RootLine* variation, int score, int bound):
    moves = [variation.moves[index] for index in range(variation.length)]
    return variation.depth, variation.selective_depth, score, BOUNDS[bound], moves


@cython.final
cdef class Worker:
    """Only the thread that calls `run` may use it meanwhile, apart from reading `nodes` and `tablebase_hits`."""

    cdef State* state
    cdef State** others
    cdef RootLine* variations  # room for two depths' lines
    cdef int other_count, line_capacity, last_depth
    cdef bint pruning
    cdef tuple kept  # all that the state points into
    cdef readonly Evaluator evaluator
    cdef Tunables tunables
    cdef object on_lines, on_move, error

    def __cinit__(self, dict tunables, network):
        self.evaluator, self.tunables = Evaluator(network), tunables
        self.state = <State*>allocate_aligned(sizeof(State))
        if not self.state:
            raise MemoryError
        self.clear()

    def __dealloc__(self):
        PyMem_Free(self.variations)
        PyMem_Free(self.others)
        free_aligned(self.state)

    def clear(self):
        """Make the whole state new, so that nothing of an earlier search can reach the next."""
        with nogil:
            memset(self.state, 0, sizeof(State))
            self.state.worker, self.state.tunables = <void*>self, self.tunables
            self.state.listener, self.state.count_other_nodes = listen, count_other_nodes
            fill_lmr_table(self.state)

    def prepare(self, request, Control control not None, TranspositionTable table not None, techniques, tablebase):
        """Set up a search with no limit but the control's. False if there is no move to search."""
        cdef State* state = self.state
        self.kept = table, control
        self.last_depth, self.other_count = MAX_PLY, 0
        self.pruning = techniques[0]
        state.switches = Switches(techniques[1], techniques[2], techniques[3], techniques[4], techniques[5])
        state.tt, state.accumulators, state.signals = table.clusters, &self.evaluator.accumulators, &control.signals
        state.corrections = &state.own_corrections
        self.set_piece_bonus(request.piece_bonus)
        address, state.tablebase_pieces, state.tablebase_depth, state.ignores_fifty_move_rule = tablebase or (0,) * 4
        state.probe_tablebase = <TablebaseProbe><uintptr_t>address
        state.nodes = state.shared_nodes = state.tablebase_hits = state.shared_tablebase_hits = 0
        state.stopped = state.reports = state.null_move_min_ply = 0
        state.node_limit = state.next_heartbeat = UINT64_MAX
        state.next_poll = 2 * POLL_NODES  # nearly always enough for depth 1, whatever the limits
        self.set_position(<Board?>request.board)
        self.set_root(request.board, request.root_moves, request.lines)
        return state.root.move_count != 0

    def lead(self, request, list helpers, bint checks_signals, on_lines):
        """Make this the worker that keeps to the limits, counts the helpers' nodes, and reports."""
        cdef State* state = self.state
        cdef State* other
        if request.depth is not None:
            self.last_depth = max(1, min(request.depth, MAX_PLY))
        if request.nodes is not None:
            state.node_limit = max(0, min(request.nodes, UINT64_MAX))
        if checks_signals:
            state.next_heartbeat = state.signals.started + HEARTBEAT_MICROSECONDS
        self.on_lines, self.on_move = on_lines, request.on_move
        state.reports = on_lines is not None or self.on_move is not None
        if helpers:
            self.others = <State**>grown(self.others, len(helpers) * sizeof(State*))
            self.kept += (helpers.copy(),)
            for helper in helpers:  # which may start late, or never
                other = self.others[self.other_count] = (<Worker?>helper).state
                other.shared_nodes = other.shared_tablebase_hits = 0
                self.other_count += 1

    def follow(self, Worker leader not None):
        """Make this a helper, which shares the leader's correction history."""
        self.kept += (leader,)
        self.state.corrections = &leader.state.own_corrections

    def run(self):
        """Search, and return the best lines as (depth, selective depth, score, bound, moves)."""
        cdef State* state = self.state
        if self.kept is None or not state.root.move_count:
            raise RuntimeError("no search is prepared")
        with nogil:
            iterative_deepening(state, self.last_depth, self.pruning)
            if not state.root.completed_count:
                self.use_first_move()
        self.publish()
        error, self.error = self.error, None
        self.kept = self.on_lines = self.on_move = None
        if error is not None:
            raise error
        return self.completed_lines()

    @property
    def nodes(self):
        return shared_load(&self.state.shared_nodes)

    @property
    def tablebase_hits(self):
        return shared_load(&self.state.shared_tablebase_hits)

    cdef void set_piece_bonus(self, int worth) noexcept:
        cdef uint64_t seed = worth
        self.state.piece_bonus = PieceBonus(WHITE if worth > 0 else BLACK, abs(worth))
        self.state.tt.salt = next_random(&seed) if worth else 0

    cdef void set_position(self, Board board) noexcept:
        cdef State* state = self.state
        cdef int index
        state.positions[0] = board.now()[0]
        state.positions[0].reversible = min(board.now().reversible, <int>GAME_KEYS)
        for index in range(state.positions[0].reversible + 1):
            state.keys[GAME_KEYS - index] = (board.now() - index).key
        state.root.has_repeated = game_has_repeated(state)
        for index in range(LOOK_BACK + 2):
            state.frames[index] = Frame(
                NO_MOVE, NO_MOVE, NO_PIECE_TO, &state.histories.continuation[NO_PIECE_TO][0], NULL, NO_SCORE, 0, 0, 0
            )

    cdef void set_root(self, Board board, root_moves, int lines) except *:
        cdef Root* root = &self.state.root
        cdef Move moves[MAX_MOVES]
        cdef int count = legal_moves(board.now(), moves), index
        root.move_count = root.pv_index = root.completed_count = 0
        for index in range(count):
            if root_moves is None or moves[index] in root_moves:
                root.moves[root.move_count], root.nodes[root.move_count] = moves[index], 0
                root.move_count += 1
        root.has_all_moves = root.move_count == count
        root.multipv = max(1, min(lines, root.move_count))
        if root.multipv > self.line_capacity:
            self.variations = <RootLine*>grown(self.variations, 2 * root.multipv * sizeof(RootLine))
            self.line_capacity = root.multipv
        root.current, root.completed = self.variations, self.variations + self.line_capacity

    cdef void use_first_move(self) noexcept nogil:
        """The search was cut off before it had scored one move, but it must still give one."""
        cdef RootLine* line = self.state.root.completed
        line.depth = line.selective_depth = line.length = 1
        line.score, line.bound = evaluate(self.state.accumulators, self.state.positions, 0), EXACT
        line.moves[0] = self.state.root.moves[0]
        self.state.root.completed_count = 1

    cdef void publish(self) noexcept:
        shared_store(&self.state.shared_nodes, self.state.nodes)
        shared_store(&self.state.shared_tablebase_hits, self.state.tablebase_hits)

    cdef list completed_lines(self):
        cdef const RootLine* lines = self.state.root.completed
        return [
            line_tuple(&lines[index], lines[index].score, lines[index].bound)
            for index in range(self.state.root.completed_count)
        ]

    cdef void report(self, int event, int first, int second) except *:
        cdef const Root* root = &self.state.root
        self.publish()
        PyErr_CheckSignals()
        if event == CURRENT_MOVE and self.on_move is not None:
            self.on_move(self.state.root_depth, first, second)
        elif event == ITERATION_DONE and self.on_lines is not None:
            self.on_lines(self.completed_lines())
        elif event == ASPIRATION_FAILED and self.on_lines is not None and root.multipv == 1:
            line = line_tuple(root.current if first == LOWER_BOUND else root.completed, second, first)
            self.on_lines([(self.state.root_depth, *line[1:])])


cdef void* grown(void* memory, size_t size) except NULL:
    memory = PyMem_Realloc(memory, size)
    if not memory:
        raise MemoryError
    return memory


cdef uint64_t count_other_nodes(void* worker) noexcept nogil:
    cdef uint64_t total = 0
    cdef int index
    for index in range((<Worker>worker).other_count):
        total += shared_load(&(<Worker>worker).others[index].shared_nodes)
    return total


cdef void listen(void* owner, int event, int first, int second) noexcept with gil:
    """An exception cannot pass through the search, so it stops the search and waits for `run` to raise it."""
    cdef Worker worker = <Worker>owner
    try:
        worker.report(event, first, second)
    except BaseException as error:
        worker.error = error
        worker.state.stopped, worker.state.reports = True, False
