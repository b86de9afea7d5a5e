"""Runs many jobs, in this process, in child processes or on a cluster, and lets a stopped run resume.

A job is a module-level function with picklable arguments and result. It may run on another machine, and may be run
again if its worker dies, so it should take all that it needs as arguments and return all that it makes.
"""

from zermelo.jobs.executors import open_executor, stream, worker_count
from zermelo.jobs.resources import close_kept, discard, kept

__all__ = ["close_kept", "discard", "kept", "open_executor", "stream", "worker_count"]
