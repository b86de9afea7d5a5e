"""The network as the trainer holds it, in floats: how it starts, how it grows, and the engine's integers for it."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.eval.nnue.file import (
    FIRST_HIDDEN,
    INPUTS,
    MAX_WEIGHT_STEP,
    MAX_WIDTH,
    OUTPUT_BUCKETS,
    THREAT_INPUTS,
    VERSION,
    WIDTH_STEP,
    NetworkFile,
)
from zermelo.training.nnue.head import SIZE, Floats, Head, decode_heads, encode_heads, fresh_head
from zermelo.training.nnue.sparsity import Activity, sparse_order

# The bucket of each of the king's squares, from a1 to d8 with the board mirrored. Each layout refines the one before.
KING_BUCKETS = {
    1: bytes(32),
    4: bytes([0, 0, 1, 1] + [2] * 4 + [3] * 24),
    8: bytes([0, 1, 2, 3] + [4, 4, 5, 5] + [6] * 8 + [7] * 16),
    16: bytes([*range(8), 8, 8, 9, 9, 10, 10, 11, 11] + [12, 12, 13, 13] * 2 + [14, 14, 15, 15] * 2),
}
# The engine's integers for 1.0.
INPUT_SCALE = 254
HIDDEN_SCALE = 64
SCRELU_INPUT_SCALE = 255
BYTE_LIMIT = 127 / INPUT_SCALE  # of an input weight that is stored in 8 bits, for each of its step
# In the file, 128 is added to the first weight of each pair, which turns its sign bit over.
THREAT_SIGNS = np.array([-128, 0], np.int8)
# Spreads of random weights.
INPUT_SPREAD = 0.05
PARTING_SPREAD = 0.01
FIRST_BIAS = 0.1


class Growth(NamedTuple):
    """What the flags ask of a network's shape. None leaves a part as it is."""

    width: int | None = None
    threat_width: int = 0
    king_buckets: int | None = None
    weight_step: int | None = None

    def flags(self) -> str:
        given = {name: value for name, value in self._asdict().items() if value is not None}
        return " ".join(f"--{name.replace('_', '-')} {value}" for name, value in given.items())

    def of(self, model: "Model", seed: int) -> "Model":
        grown = model.grown(self.width, self.king_buckets, seed)
        return grown.with_threats(self.threat_width).with_weight_step(self.weight_step)


@dataclass
class Model:
    king_buckets: bytes
    inputs: Floats  # [each king bucket's inputs, and then the biases][first or second of a pair][pair]
    hidden: Floats  # [output bucket][side][pair][FIRST_HIDDEN]
    heads: Floats  # [output bucket][the numbers of a `Head`]
    # As `inputs`, but for the first pairs only.
    threats: Floats = field(default_factory=lambda: np.zeros((THREAT_INPUTS, 2, 0), np.float32))
    weight_step: int = 0  # as `NetworkFile` has it

    @property
    def width(self) -> int:
        return int(self.inputs[0].size)

    @property
    def threat_width(self) -> int:
        return int(self.threats[0].size)

    @classmethod
    def random(cls, width: int, king_buckets: int | None, seed: int) -> "Model":
        """All king buckets start alike, and so do all output buckets."""
        random = np.random.default_rng(seed)
        heads = np.tile(fresh_head(random), (OUTPUT_BUCKETS, 1))
        nothing = np.zeros((INPUTS + 1, 2, 0), np.float32), np.zeros((OUTPUT_BUCKETS, 2, 0, FIRST_HIDDEN), np.float32)
        model = cls(KING_BUCKETS[1], *nothing, heads).grown(width, king_buckets, seed)
        model.hidden[:] = random.normal(0, width**-0.5, model.hidden.shape[1:])
        return model

    @classmethod
    def of_file(cls, file: NetworkFile) -> "Model":
        size, step = file.inputs_size(), file.weight_step or 1
        pieces = np.frombuffer(file.weights[:size], _stored_as(file.weight_step)).astype(np.int16) * step
        inputs = np.concatenate([pieces, np.frombuffer(file.weights, "<i2", file.width, size)]).reshape(-1, file.width)
        rest = file.weights[size + 2 * file.width :]
        if file.version == 1:
            outputs = np.frombuffer(rest[: -4 * OUTPUT_BUCKETS], "<i2") / HIDDEN_SCALE
            biases = np.frombuffer(rest[-4 * OUTPUT_BUCKETS :], "<i4") / (SCRELU_INPUT_SCALE**2 * HIDDEN_SCALE)
            return cls.of_screlu(file.king_buckets, inputs / SCRELU_INPUT_SCALE, outputs, biases).enlivened()
        hidden = np.frombuffer(rest, np.int8, OUTPUT_BUCKETS * FIRST_HIDDEN * file.width)
        end = len(rest) - THREAT_INPUTS * file.threat_width
        heads = decode_heads(rest[hidden.nbytes : end])
        threats = np.frombuffer(rest[end:], np.int8).reshape(THREAT_INPUTS, file.threat_width // 2, 2) ^ THREAT_SIGNS
        hidden = hidden.reshape(-1, FIRST_HIDDEN, 4).swapaxes(1, 2).reshape(OUTPUT_BUCKETS, 2, -1, FIRST_HIDDEN)
        return cls(
            file.king_buckets,
            np.divide(inputs.reshape(len(inputs), 2, -1), INPUT_SCALE, dtype=np.float32),
            np.divide(hidden, HIDDEN_SCALE, dtype=np.float32),
            heads,
            np.divide(threats.swapaxes(1, 2), INPUT_SCALE, dtype=np.float32),
            file.weight_step,
        )

    @classmethod
    def of_screlu(cls, king_buckets: bytes, inputs: np.ndarray, outputs: np.ndarray, biases: np.ndarray) -> Self:
        """A version 1 network at twice the width: a square is the product of two equal accumulators."""
        hidden = np.zeros((OUTPUT_BUCKETS, 2, inputs.shape[1], FIRST_HIDDEN), np.float32)
        heads = np.zeros((OUTPUT_BUCKETS, SIZE), np.float32)
        hidden[..., 0] = outputs.reshape(hidden.shape[:3])
        for numbers, bias in zip(heads, biases, strict=True):
            Head.of(numbers).first_biases[0] = bias
        return cls(king_buckets, np.stack([inputs, inputs], axis=1).astype(np.float32), hidden, heads)

    def enlivened(self) -> Self:
        """Twins and zeros would stay so for ever. Part them by noise that hardly changes the output."""
        random = np.random.default_rng(0)
        parting = np.tile(random.normal(0, PARTING_SPREAD, (INPUTS, self.width // 2)), (max(self.king_buckets) + 1, 1))
        self.inputs[:-1] += np.stack([parting, -parting], axis=1)
        self.hidden[..., 1:] = random.normal(0, 2 * self.width**-0.5, self.hidden[0, ..., 1:].shape)
        self.heads += fresh_head(random)
        return self

    def grown(self, width: int | None, king_buckets: int | None, seed: int) -> "Model":
        """The same function, with at least this width and this many king buckets."""
        if width is not None and (width % WIDTH_STEP or not 0 < width <= MAX_WIDTH):
            raise InputError(f"a width is a multiple of {WIDTH_STEP} up to {MAX_WIDTH}, not {width}")
        if king_buckets is not None and king_buckets not in KING_BUCKETS:
            raise InputError(
                f"the number of king buckets is one of {', '.join(map(str, KING_BUCKETS))}, not {king_buckets}"
            )
        count = max(self.king_buckets) + 1
        layout, inputs = self.king_buckets, self.inputs
        if king_buckets is not None and king_buckets > count:
            layout, count = KING_BUCKETS[king_buckets], king_buckets
            parents = [self.king_buckets[layout.index(bucket)] for bucket in range(count)]
            inputs = np.concatenate([*(inputs[old * INPUTS : (old + 1) * INPUTS] for old in parents), inputs[-1:]])
        pairs = max(0, (width or 0) - self.width) // 2
        new = np.tile(np.random.default_rng([seed, 1]).normal(0, INPUT_SPREAD, (INPUTS, 2, pairs)), (count, 1, 1))
        new = np.concatenate([new, np.full((1, 2, pairs), FIRST_BIAS)])
        hidden = np.pad(self.hidden, [(0, 0), (0, 0), (0, pairs), (0, 0)])
        inputs = np.concatenate([inputs, new], axis=2, dtype=np.float32)
        return replace(self, king_buckets=layout, inputs=inputs, hidden=hidden, heads=self.heads.copy())

    def with_threats(self, threat_width: int) -> "Model":
        """The same function, with at least this threat width. The first pairs, which are the most active, gain them."""
        if threat_width not in range(0, self.width + 1, WIDTH_STEP):
            raise InputError(f"a threat width is a multiple of {WIDTH_STEP} up to {self.width}, not {threat_width}")
        pairs = max(0, threat_width - self.threat_width) // 2
        return replace(self, threats=np.pad(self.threats, [(0, 0), (0, 0), (0, pairs)]))

    def with_weight_step(self, weight_step: int | None) -> "Model":
        """Nearly the same function, unless weights are too large for that step."""
        if weight_step not in (None, *range(MAX_WEIGHT_STEP + 1)):
            raise InputError(f"a weight step is from 0 to {MAX_WEIGHT_STEP}, not {weight_step}")
        return self if weight_step is None else replace(self, weight_step=weight_step)

    def input_integers(self) -> NDArray[np.int16]:
        """`inputs` as the engine has them."""
        step, largest = self.weight_step or 1, np.iinfo(_stored_as(self.weight_step)).max
        pieces = np.rint(self.inputs[:-1] * (INPUT_SCALE / step)).clip(-largest, largest) * step
        return np.concatenate([pieces, np.rint(self.inputs[-1:] * INPUT_SCALE)]).astype(np.int16)

    def to_file(self, credit: str) -> NetworkFile:
        hidden = np.rint(self.hidden * HIDDEN_SCALE).clip(-128, 127).reshape(-1, 4, FIRST_HIDDEN).swapaxes(1, 2)
        inputs = self.input_integers()
        pieces = (inputs[:-1] // (self.weight_step or 1)).astype(_stored_as(self.weight_step))
        weights = pieces.tobytes() + inputs[-1].tobytes() + hidden.astype(np.int8).tobytes() + encode_heads(self.heads)
        threats = np.rint(self.threats * INPUT_SCALE).clip(-128, 127).astype(np.int8).swapaxes(1, 2) ^ THREAT_SIGNS
        weights += threats.tobytes()
        return NetworkFile(self.width, self.king_buckets, credit, weights, VERSION, self.threat_width, self.weight_step)

    def by_activity(self, active: Activity) -> "Model":
        """The same function, with its pairs in the order that is quickest. Those with threats stay in front."""
        parts = np.split(np.arange(self.width // 2), [self.threat_width // 2])
        order = np.concatenate([pairs[sparse_order(active[:, pairs])] for pairs in parts])
        threats = self.threats[:, :, order[: self.threat_width // 2]]
        return replace(self, inputs=self.inputs[:, :, order], hidden=self.hidden[:, :, order], threats=threats)


def _stored_as(weight_step: int) -> type[np.int8 | np.int16]:
    return np.int8 if weight_step else np.int16
