"""Settings for every test."""

import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.browser import browser, device, origin, page, page_clock, tabs  # noqa: F401 (fixtures)

# A shell ignores SIGINT in what it runs in the background. If the test run is that, its children would ignore it too.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_journal(tmp_path_factory, monkeypatch, request):
    """Keeps the journal of unfinished reviews out of the user's own folder, and apart for each test."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.getbasetemp() / f"state-{id(request.node)}"))
