"""The networks that a searcher evaluates by."""

import os
from collections.abc import Callable

from engine.errors import InputError
from engine.eval.nnue._network import Network, available_kernels, choose_kernel
from engine.eval.nnue.file import DEFAULT_PATH, read_network

# A network never changes, so all searchers of a process share the one that ships, for each kernel.
_defaults: dict[str, Network] = {}


def usable_kernel(notify: Callable[[str], object]) -> str:
    """The kernel that ZERMELO_KERNEL asks for, or else the fastest. All give the same scores, so play can go on."""
    try:
        return choose_kernel()
    except InputError as error:
        fastest = available_kernels()[-1]
        notify(f"{error}; using {fastest}")
        return fastest


def load_network(path: str, kernel: str) -> Network:
    """The network in a file; for no path, the one that ships. Raises InputError."""
    if path:
        return Network(read_network(os.path.expanduser(path)), kernel)
    if kernel not in _defaults:
        _defaults[kernel] = Network(read_network(DEFAULT_PATH), kernel)
    return _defaults[kernel]
