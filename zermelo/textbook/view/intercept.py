"""Sees the calls that the algorithms make to themselves and each other, with no hook in their code.

A function finds the others by name in its globals, so a copy with globals of its own can be made to call something
else. The original stays as it is, for other threads too.
"""

from collections.abc import Callable, Iterable
from types import FunctionType
from typing import Any

Function = Callable[..., Any]


def rewired(function: Function, **replacements: Function) -> FunctionType:
    """A copy of `function` that calls the replacements in place of the functions with their names."""
    assert isinstance(function, FunctionType)
    namespace = function.__globals__ | replacements
    copy = FunctionType(function.__code__, namespace, function.__name__, function.__defaults__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def intercept(functions: Iterable[Function], wrap: Callable[[Function], Function]) -> dict[str, Function]:
    """Wrapped copies of the functions, by name, whose calls among themselves also pass through the wrappers."""
    copies = [rewired(function) for function in functions]
    wrapped = {copy.__name__: wrap(copy) for copy in copies}
    for copy in copies:
        copy.__globals__.update(wrapped)
    return wrapped
