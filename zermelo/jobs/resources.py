"""What a worker keeps from one job to the next."""

import threading
from collections.abc import Callable, Hashable
from contextvars import ContextVar, copy_context
from typing import Any, Protocol, TypeVar, cast


class Closeable(Protocol):
    def close(self) -> object: ...


Resource = TypeVar("Resource", bound=Closeable)


# A cluster's worker serves several commands, and runs several jobs at once, one on each thread.
_owner: ContextVar[Hashable] = ContextVar("owner", default=None)
_kept: dict[tuple[Hashable, int, Hashable], Closeable] = {}


def kept(key: Hashable, make: Callable[[], Resource]) -> Resource:
    """Inside a job: what `make` returned for this key on this worker, such as an engine that is slow to start."""
    slot = (_owner.get(), threading.get_ident(), key)
    resource = _kept.get(slot)
    if resource is None:
        resource = _kept[slot] = make()
    return cast(Resource, resource)


def discard(key: Hashable) -> None:
    """Inside a job: close what was kept under this key, so that the next job makes another."""
    if (resource := _kept.pop((_owner.get(), threading.get_ident(), key), None)) is not None:
        resource.close()


def run_for(owner: Hashable, call: Callable[[], Any]) -> Any:
    """For executors: make the call. What it keeps belongs to `owner`."""
    context = copy_context()
    context.run(_owner.set, owner)
    return context.run(call)


def close_kept(owner: Hashable = None) -> None:
    """For executors: close all that this owner's jobs have kept, on whichever thread."""
    for slot in list(_kept):
        if slot[0] == owner and (resource := _kept.pop(slot, None)) is not None:
            resource.close()
