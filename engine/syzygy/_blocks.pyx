"""Decodes the compressed part of a table, to see whether it agrees with itself.

Each block is a run of Huffman codes. A code names a symbol, which stands for one value or for a pair of other symbols.
A list gives the number of values in each block, and a sparse index says in which block a position lies. A prober
follows all three without a test, so damage to any of them can lead it out of the file.
"""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t


cdef enum:
    MAX_SYMBOLS = 4096
    LEAF = 0xFFF
    LONGEST_CODE = 32
    MOST_VALUES = 65536  # in a block

cdef struct Code:
    int shortest, longest, symbols
    uint64_t least[LONGEST_CODE + 1]  # the least code of each length, in the top bits
    int first[LONGEST_CODE + 1]  # and its symbol
    int values[MAX_SYMBOLS]  # how many each symbol stands for


cdef inline int read16(const uint8_t* at) noexcept nogil:
    return at[0] | at[1] << 8


cdef bint read_code(Code* code, const uint8_t* firsts, const uint8_t* pairs) noexcept nogil:
    cdef int length, symbol, left, right, known = 0, known_before = -1
    cdef uint64_t least = 0
    for length in range(code.longest, code.shortest - 1, -1):
        code.first[length] = read16(firsts + 2 * (length - code.shortest))
        if length < code.longest:
            least = (least + code.first[length] - code.first[length + 1]) // 2
        code.least[length] = least << (64 - length)
    for symbol in range(code.symbols):
        code.values[symbol] = 0
    while known_before < known:  # a symbol that leads back to itself is never counted
        known_before = known
        for symbol in range(code.symbols):
            left, right = read16(pairs + 3 * symbol) & LEAF, read16(pairs + 3 * symbol + 1) >> 4
            if code.values[symbol]:
                continue
            if right == LEAF:
                code.values[symbol] = 1
            elif max(left, right) < code.symbols and code.values[left] and code.values[right]:
                code.values[symbol] = min(code.values[left] + code.values[right], 1 << 20)
            known += code.values[symbol] != 0
    return known == code.symbols


cdef bint block_holds(const Code* code, const uint8_t* at, const uint8_t* end, int values, bint last) noexcept nogil:
    """Whether the codes give so many values (the last may give more), fill the block, and leave only zeros."""
    cdef bint may_be_short = last or values > MOST_VALUES // 2
    cdef uint64_t window = 0, symbol
    cdef int bits = 0, length
    while values > 0:
        while bits <= 56 and at < end:
            window |= <uint64_t>at[0] << (56 - bits)
            at, bits = at + 1, bits + 8
        length = code.shortest
        while window < code.least[length]:
            length += 1
        symbol = code.first[length] + ((window - code.least[length]) >> (64 - length))
        if length > bits or symbol >= <uint64_t>code.symbols:
            return False
        window, bits, values = window << length, bits - length, values - code.values[symbol]
    if at < end and not may_be_short:
        return False
    while at < end:
        window, at = window | at[0], at + 1
    return window == 0


def first_damage(const uint8_t[::1] data, part):
    """The offset at or after which a `layout.Part` is damaged, or None. The file must be as long as the part says."""
    cdef Code code
    code.shortest, code.longest, code.symbols = part.shortest, part.longest, part.symbols
    if not (0 < code.shortest <= code.longest <= LONGEST_CODE and code.symbols <= MAX_SYMBOLS) or (
        max(part.block_bits, part.index_bits) > LONGEST_CODE or not part.index_bits
    ):
        return part.code_at
    cdef const uint8_t* file = &data[0]
    cdef int64_t code_at = part.code_at, index_at = part.index_at, sizes_at = part.sizes_at, blocks_at = part.blocks_at
    cdef int64_t blocks = part.blocks, all_blocks = blocks + part.spare_blocks, entries = part.index_entries
    cdef int64_t size = 1 << part.block_bits, step = 1 << part.index_bits, block, entry = 0, before = 0, damage = 0
    cdef const uint8_t* at
    cdef int values
    if not read_code(&code, file + code_at, file + code_at + 2 * (code.longest - code.shortest + 2)):
        return code_at
    with nogil:
        for block in range(all_blocks):
            values, at = read16(file + sizes_at + 2 * block) + 1, file + blocks_at + block * size
            if block < blocks and not block_holds(&code, at, at + size, values, block == blocks - 1):
                damage = at - file
                break
            # An entry of the index names the block, and the place in it, of the middle one of its positions.
            while entry < entries:
                at = file + index_at + 6 * entry
                if (read16(at) | <uint32_t>read16(at + 2) << 16) != block:
                    break
                if before + read16(at + 4) != entry * step + step // 2:
                    break
                entry += 1
            before += values
    return damage or (index_at + 6 * entry if entry < entries else None)
