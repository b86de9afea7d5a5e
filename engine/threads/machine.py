"""How much memory and how many cores this process may use, which in a container is less than the machine has."""

import contextlib
import os
from math import ceil, inf

MEGABYTE = 1 << 20
# What the engine needs beside its table.
OTHER_MEGABYTES = 64
# A container's limit, in the two versions of Linux's control groups.
LIMIT_FILES = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
CPU_QUOTA_FILE = "/sys/fs/cgroup/cpu.max"


def megabytes_for_tables() -> float:
    """A system may grant more than it has, and kill the process that uses it. Windows never does, nor says."""
    limits = [inf]
    with contextlib.suppress(AttributeError, OSError, ValueError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for path in LIMIT_FILES:
        with contextlib.suppress(OSError, ValueError), open(path, "rb") as file:
            limits.append(int(file.read()))
    return min(limit for limit in limits if limit > 0) / MEGABYTE - OTHER_MEGABYTES


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with contextlib.suppress(OSError, ValueError), open(CPU_QUOTA_FILE, "rb") as file:
        quota, period = map(int, file.read().split())
        cores = min(cores, ceil(quota / period))
    return cores
