"""Compiles `kernels.cu` for a graphics card, or as plain loops for the processor, and calls it with tensors."""

import ctypes
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from engine.eval.nnue.file import INPUTS, KING_SQUARES, THREAT_INPUTS
from zermelo.training.nnue._sparse import PRODUCT_ONE, PRODUCT_SHIFT
from zermelo.training.nnue.model import INPUT_SCALE

SOURCE = Path(__file__).with_name("kernels.cu")
COMPILERS = {
    "cuda": ("nvcc", "-arch=native", "--extended-lambda", "-Xcompiler", "-fPIC"),
    "cpu": ("c++", "-fPIC", "-x", "c++"),
}
CONSTANTS = {
    "INPUTS": INPUTS,
    "THREAT_INPUTS": THREAT_INPUTS,
    "KING_SQUARES": KING_SQUARES,
    "PAIRED_ONE": INPUT_SCALE,
    "PRODUCT_SHIFT": PRODUCT_SHIFT,
    "PRODUCT_ONE": PRODUCT_ONE,
}


class Kernels:
    def __init__(self, device: str, folder: Path) -> None:
        """The compiled library goes into `folder`."""
        library = folder.resolve() / f"kernels-{device}.so"
        flags = ["-std=c++17", "-O3", "-shared", *(f"-D{name}={value}" for name, value in CONSTANTS.items())]
        subprocess.run([*COMPILERS[device], *flags, SOURCE, "-o", library], check=True)
        self._library = ctypes.CDLL(str(library))
        self.device = device
        self.real = torch.float16 if device == "cuda" else torch.float32
        self.game_size: int = self._library.game_size()
        # The first layers multiply integers, and their sums must be exact.
        torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
        torch.backends.cuda.matmul.allow_tf32 = True

    def run(self, name: str, *arguments: Tensor | int | float) -> None:
        if error := getattr(self._library, name)(*map(_for_c, arguments)):
            raise RuntimeError(f"{name} failed with CUDA's error {error}")

    def tensor(self, numbers: NDArray[Any], kind: torch.dtype = torch.float32) -> Tensor:
        return torch.from_numpy(np.array(numbers, order="C")).to(self.device).to(kind)

    def empty(self, *shape: int, kind: torch.dtype | None = None) -> Tensor:
        return torch.empty(shape, dtype=kind or self.real, device=self.device)


def _for_c(argument: Tensor | int | float) -> object:
    if isinstance(argument, Tensor):
        assert argument.is_contiguous()
        return ctypes.c_void_p(argument.data_ptr())
    return ctypes.c_int64(argument) if isinstance(argument, int) else ctypes.c_double(argument)
