import signal
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor

import pytest

from engine.interrupts import KILL, interrupts_deferred, safe_interrupts


@pytest.mark.parametrize("number", [signal.SIGINT, KILL])
def test_an_interrupt_waits_for_the_end_of_the_outermost_block(number):
    before, steps = signal.getsignal(number), []
    with (
        pytest.raises(KeyboardInterrupt),
        safe_interrupts(on_kill=True),
        interrupts_deferred(),
    ):
        with interrupts_deferred():
            signal.raise_signal(number)
        steps.append("finished")
    assert steps == ["finished"]
    assert signal.getsignal(number) is before


def test_an_interrupt_replaces_the_error_that_it_caused():
    with pytest.raises(KeyboardInterrupt), interrupts_deferred():
        signal.raise_signal(signal.SIGINT)
        raise EOFError


def test_a_handler_of_the_callers_own_is_left_to_run():
    heard = []
    previous = signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
    try:
        with interrupts_deferred():
            signal.raise_signal(signal.SIGINT)
            assert heard == [signal.SIGINT]
    finally:
        signal.signal(signal.SIGINT, previous)


def test_other_threads_leave_the_handlers_alone():
    def handler_inside():
        with safe_interrupts(on_kill=True), interrupts_deferred():
            return signal.getsignal(signal.SIGINT)

    with ThreadPoolExecutor(1) as executor:
        assert executor.submit(handler_inside).result() is signal.default_int_handler


def test_a_library_call_is_finished_and_the_interrupt_is_not_lost():
    future, steps = Future(), []
    future.add_done_callback(lambda _: signal.raise_signal(signal.SIGINT))
    future.add_done_callback(lambda _: steps.append("second callback"))
    with pytest.raises(KeyboardInterrupt), safe_interrupts():
        future.set_result(None)
    assert steps == ["second callback"]


def test_an_interrupt_that_was_put_off_ends_a_loop_and_leaves_a_debugger_in_place():
    def tracer(*_):
        return None

    future, previous = Future(), sys.gettrace()
    future.add_done_callback(lambda _: signal.raise_signal(signal.SIGINT))
    sys.settrace(tracer)
    try:
        with pytest.raises(KeyboardInterrupt), safe_interrupts():
            future.set_result(None)
            while True:
                threading.Event().wait(0.01)
        assert sys.gettrace() is tracer
    finally:
        sys.settrace(previous)


def test_an_interrupt_that_a_finaliser_swallows_comes_again_and_is_not_printed(monkeypatch):
    class Interrupted:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    printed = []
    monkeypatch.setattr(sys, "unraisablehook", hook := printed.append)
    with pytest.raises(KeyboardInterrupt), safe_interrupts():
        Interrupted()
        while True:
            time.sleep(0.01)
    assert (printed, sys.unraisablehook) == ([], hook)


def test_a_lock_that_is_taken_as_the_signal_falls_is_given_back():
    class Interrupting:
        acquire = release = None

        def __enter__(self):
            lock.acquire()
            signal.raise_signal(signal.SIGINT)

        def __exit__(self, *_):
            lock.release()

    lock = threading.Lock()
    with pytest.raises(KeyboardInterrupt), safe_interrupts(), threading.Condition(Interrupting()):
        pass
    assert not lock.locked()


@pytest.mark.skipif(sys.platform == "win32", reason="no signal wakes a lock there, so the commands wait in short steps")
@pytest.mark.parametrize("number", [signal.SIGINT, KILL])
def test_a_wait_without_end_is_broken_into(number):
    with pytest.raises(KeyboardInterrupt), safe_interrupts(on_kill=True):
        threading.Timer(0.05, signal.pthread_kill, [threading.get_ident(), number]).start()
        Future().result()
