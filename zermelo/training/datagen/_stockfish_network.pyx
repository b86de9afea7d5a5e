"""One of Stockfish's networks, run as a teacher on our own board, accumulators and kernels. It never plays.

`stockfish_file` reads it, and puts its weights in our order. With a king bucket for each square, its first two layers
then have the form of our own.
"""

cimport cython
from libc.math cimport lround
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from engine.board._bitboards cimport pop_square
from engine.board._board cimport Board
from engine.board._position cimport Position, king_square, occupancy
from engine.board.types cimport KING, Bitboard
from engine.native.kernels cimport FIRST_HIDDEN, SECOND_HIDDEN, kernels_for
from engine.native.system cimport allocate_aligned, free_aligned, popcount
from engine.eval.nnue._network cimport Weights
from engine.eval.nnue.accumulators cimport Accumulators, refresh, start_accumulators
from engine.eval.nnue.features cimport INPUTS, KING_SQUARES, OUTPUT_BUCKETS, View, input_of, output_bucket, view_from
from zermelo.training.datagen._teachers cimport Teacher

from engine.eval.nnue._network import KERNELS, choose_kernel


cpdef enum:
    # The format's fixed point: 1.0 as an activation and as a weight, and the output's units.
    ACTIVATION_ONE = 127
    WEIGHT_BITS = 6
    OUTPUT_DIVISOR = 16
    DIRECT_ONE = 600 * OUTPUT_DIVISOR
    ACTIVATED = FIRST_HIDDEN - 1  # the last of the first sums goes straight to the output
    # Stockfish trusts a score less where its two parts disagree, and more with more material. So do the labels.
    DISAGREEMENT_THAT_VOIDS = 18000
    MATERIAL_THAT_DOUBLES = 300

PIECE_VALUES = (2, 3, 3, 5, 10)  # in that material, from the pawn to the queen
CENTIPAWNS = 0.227  # for each of the network's units: the scale of the labels of UCI teachers
cdef int[KING] piece_values = PIECE_VALUES
cdef double centipawns = CENTIPAWNS


cdef inline int16_t activation(int64_t value) noexcept nogil:
    return <int16_t>max(0, min(value, <int64_t>ACTIVATION_ONE))


@cython.final
cdef class StockfishNetwork(Teacher):
    cdef Weights weights
    cdef Accumulators accumulators
    cdef void* memory
    cdef const int32_t[:, ::1] material, first_biases, second_biases, output_weights
    cdef const int16_t[:, :, ::1] second_weights
    cdef const int32_t[::1] output_biases

    def __cinit__(self, file, kernel=None):
        cdef const int16_t[:, ::1] inputs = file.inputs
        cdef const int8_t[::1] first_hidden = file.first_hidden.reshape(-1)
        cdef Py_ssize_t width = inputs.shape[1], size = inputs.shape[0] * width * sizeof(int16_t)
        if (inputs.shape[0], len(first_hidden)) != (KING_SQUARES * INPUTS + 1, OUTPUT_BUCKETS * FIRST_HIDDEN * width):
            raise ValueError("the weights do not fit the width")
        self.material, self.first_biases, self.output_biases = file.material, file.first_biases, file.output_biases
        self.second_weights, self.second_biases = file.second_weights, file.second_biases
        self.output_weights, self.name = file.output_weights, file.name
        self.memory = allocate_aligned(size + first_hidden.shape[0])
        if not self.memory:
            raise MemoryError
        self.weights.kernels = kernels_for(KERNELS.index(choose_kernel(kernel)))
        self.weights.width, self.weights.king_bucket_count = <int>width, KING_SQUARES
        self.weights.king_buckets = list(range(KING_SQUARES))
        self.weights.inputs = <const char*>memcpy(self.memory, &inputs[0, 0], size)
        self.weights.input_biases = <const int16_t*>self.memory + KING_SQUARES * INPUTS * width
        self.weights.first_hidden = <int8_t*>memcpy(<char*>self.memory + size, &first_hidden[0], first_hidden.shape[0])
        if not start_accumulators(&self.accumulators, &self.weights):
            raise MemoryError

    def __dealloc__(self):
        free_aligned(self.accumulators.sums)
        free_aligned(self.memory)

    cdef (int, int) run(self, const Position* position) noexcept:
        cdef int bucket = output_bucket(popcount(occupancy(position))), width = self.weights.width
        cdef int side, colour, square, at, out
        cdef const int16_t* sums[2]
        cdef int64_t material = 0, value
        cdef Bitboard squares
        cdef View view
        for side in range(2):
            colour = position.turn ^ side
            view = view_from(colour, king_square(position, colour), self.weights.king_buckets)
            sums[side] = refresh(&self.accumulators, view, position, self.accumulators.attacks)
            squares = occupancy(position)
            while squares:
                square = pop_square(&squares)
                value = self.material[bucket, input_of(view, position.squares[square], square)]
                material += -value if side else value

        cdef int32_t first_sums[FIRST_HIDDEN]
        cdef int16_t first[2 * FIRST_HIDDEN]
        cdef const int8_t* first_hidden = self.weights.first_hidden + bucket * FIRST_HIDDEN * width
        self.weights.kernels.first_hidden(sums[0], sums[1], first_hidden, width, first_sums)
        first[2 * ACTIVATED] = first[2 * ACTIVATED + 1] = 0
        for at in range(ACTIVATED):
            value = <int64_t>first_sums[at] + self.first_biases[bucket, at]
            first[at] = activation(value * value >> (2 * WEIGHT_BITS + 7))
            first[ACTIVATED + at] = activation(value >> WEIGHT_BITS)
        value = <int64_t>first_sums[ACTIVATED] + self.first_biases[bucket, ACTIVATED]

        cdef int64_t positional = self.output_biases[bucket] + value * DIRECT_ONE // (ACTIVATION_ONE << WEIGHT_BITS)
        cdef const int16_t* row
        cdef int32_t total
        for out in range(SECOND_HIDDEN):
            row, total = &self.second_weights[bucket, out, 0], 0
            for at in range(2 * FIRST_HIDDEN):
                total += first[at] * row[at]
            value = <int64_t>total + self.second_biases[bucket, out]
            positional += activation(value >> WEIGHT_BITS) * self.output_weights[bucket, out]
        return <int>(material // 2 // OUTPUT_DIVISOR), <int>(positional // OUTPUT_DIVISOR)

    cdef int label(self, const Position* position) except? -1:
        cdef int material, positional, kind
        cdef double on_board = 0
        material, positional = self.run(position)
        for kind in range(KING):
            on_board += piece_values[kind] * popcount(position.kinds[kind])
        cdef double trust = max(0, 1 - <double>abs(material - positional) / DISAGREEMENT_THAT_VOIDS)
        return lround((material + positional) * trust * (1 + on_board / MATERIAL_THAT_DOUBLES) * centipawns)

    def outputs(self, Board board not None):
        """The material and the positional output, for the side to move and in the network's own units."""
        return self.run(board.now())


def decode_leb128(const uint8_t[::1] data, int32_t[::1] numbers):
    """Fill `numbers` from signed LEB128. False unless the data holds just so many."""
    cdef Py_ssize_t count = 0, at
    cdef uint32_t number = 0
    cdef int shift = 0
    for at in range(data.shape[0]):
        if shift >= 32 or count == numbers.shape[0]:
            return False
        number |= <uint32_t>(data[at] & 0x7F) << shift
        shift += 7
        if data[at] < 0x80:
            numbers[count] = <int32_t>(number | ~<uint32_t>0 << shift if shift < 32 and data[at] & 0x40 else number)
            count, number, shift = count + 1, 0, 0
    return count == numbers.shape[0]
