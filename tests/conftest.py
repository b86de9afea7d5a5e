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
    """Keeps the library and unfinished reviews out of the user's own folders, and apart for each test."""
    for variable in ("XDG_DATA_HOME", "XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):  # as platformdirs reads them
        monkeypatch.setenv(variable, str(tmp_path_factory.getbasetemp() / f"state-{id(request.node)}"))
