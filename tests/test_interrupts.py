import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine.interrupts import interrupts_deferred, termination_as_interrupt


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_waits_for_the_end_of_the_outermost_block(number):
    before, steps = signal.getsignal(number), []
    with (
        pytest.raises(KeyboardInterrupt),
        termination_as_interrupt(),
        interrupts_deferred(lambda: steps.append("told")),
    ):
        with interrupts_deferred():
            signal.raise_signal(number)
        steps.append("finished")
    assert steps == ["told", "finished"]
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
        with termination_as_interrupt(), interrupts_deferred():
            return signal.getsignal(signal.SIGINT)

    with ThreadPoolExecutor(1) as executor:
        assert executor.submit(handler_inside).result() is signal.default_int_handler
