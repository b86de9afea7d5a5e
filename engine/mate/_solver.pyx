"""The mate solver as Python sees it: questions about the lines from one position, answered without the GIL."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free

from engine.board._board cimport Board
from engine.board._movegen cimport is_legal
from engine.board._position cimport Position, make_move
from engine.board.types cimport FIFTY_MOVES, MAX_MOVES, MAX_PLY, NO_MOVE
from engine.search._clock cimport Control
from engine.mate.depth_first cimport loses, wins
from engine.mate.proof cimport WAYS, Entry, Estimate, Ply, Proof, is_drawn, key_of, probe, should_stop
from engine.mate.proof_numbers cimport explore

LONGEST_MATE = MAX_PLY // 2 - 1  # in moves


class Unfinished(Exception):
    """A limit ended the proof. What it had established stays in the table."""


@cython.final
cdef class MateSolver:
    """The side to move attacks, or defends. `moves` is how many more the attacker has after a `line` of legal moves."""

    cdef Proof* proof
    cdef Control control
    cdef bint attacks
    cdef object error

    def __cinit__(self, Board board not None, Control control not None, size_t megabytes, bint attacks=True):
        cdef Proof* proof = <Proof*>calloc(1, sizeof(Proof))
        cdef const Position* now = board.now()
        cdef int back, further, reversible = min(now.reversible, <int>FIFTY_MOVES)
        if not proof:
            raise MemoryError
        self.proof, self.control, self.attacks = proof, control, attacks
        proof.signals, proof.owner, proof.heartbeat = &control.signals, <void*>self, check_signals
        proof.buckets = 1 + (megabytes << 20) // (WAYS * sizeof(Entry) + sizeof(Estimate))
        proof.entries = <Entry*>calloc(proof.buckets, WAYS * sizeof(Entry))
        proof.estimates = <Estimate*>calloc(proof.buckets, sizeof(Estimate))
        if not proof.entries or not proof.estimates:
            raise MemoryError
        proof.plies[0].position = now[0]
        for back in range(reversible):
            for further in range(back + 4, reversible + 1, 2):
                if (now - back).key == (now - further).key:
                    proof.repeated[proof.repeated_count] = (now - back).key
                    proof.repeated_count += 1
                    break

    def __dealloc__(self):
        if self.proof:
            free(self.proof.entries)
            free(self.proof.estimates)
        free(self.proof)

    @property
    def nodes(self):
        return self.proof.nodes

    def allow(self, uint64_t nodes):
        """After so many more nodes, or once the control ends it, a question raises Unfinished."""
        self.proof.node_limit, self.proof.next_poll, self.proof.stopped = self.proof.nodes + nodes, 0, False

    def known_mate(self, list line, int moves):
        """Within how many moves the table has a mate; 0 if it has none."""
        return probe(self.proof, key_of(&self.follow(line, moves).position, moves)).mate_in

    def mates(self, list line, int moves):
        """Whether the attacker mates in time, after a line of one move or more."""
        cdef Ply* ply = self.follow(line, moves)
        cdef bint defends = len(line) % 2 == self.attacks, found
        with nogil:
            if defends:
                found = loses(self.proof, ply, moves)
            else:
                found = moves and not is_drawn(self.proof, &ply.position) and wins(self.proof, ply, moves)
        self.raise_if_stopped()
        return found

    def find_key(self, list line, int moves, list among):
        """One of these moves of the attacker that mates in time, by proof numbers; 0 if none does."""
        cdef Ply* ply = self.follow(line, moves)
        cdef int count = 0
        cdef bint found
        for move in among[:MAX_MOVES] if moves else []:
            ply.moves[count] = move
            count += is_legal(&ply.position, move)
        with nogil:
            found = explore(self.proof, ply, count, moves, True, INFINITY, INFINITY).to_win == 0
        self.raise_if_stopped()
        return ply.moves[0] if found else NO_MOVE

    cdef Ply* follow(self, list line, int moves) except NULL:
        cdef Ply* ply = self.proof.plies
        if not 0 <= moves <= LONGEST_MATE - len(line) // 2:
            raise ValueError(f"a mate is at most {LONGEST_MATE} moves long")
        for move in line:
            if not is_legal(&ply.position, move):
                raise ValueError("a move of the line is not legal")
            make_move(&ply.position, move, &ply[1].position)
            ply += 1
        should_stop(self.proof)
        self.raise_if_stopped()
        self.proof.nodes += 1
        return ply

    cdef void raise_if_stopped(self) except *:
        error, self.error = self.error, None
        if self.proof.stopped:
            raise error or Unfinished


cdef void check_signals(void* owner) noexcept with gil:
    """An exception cannot pass through the search, so it stops the search and waits to be raised."""
    cdef MateSolver solver = <MateSolver>owner
    try:
        PyErr_CheckSignals()
    except BaseException as error:
        solver.error, solver.proof.stopped = error, True
