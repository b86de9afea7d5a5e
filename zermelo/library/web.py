"""Asking a site for games, one request at a time, with its refusals as messages."""

import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus

import requests
from requests.adapters import HTTPAdapter
from urllib3 import BaseHTTPResponse, Retry

from engine import __version__
from engine.errors import InputError

RETRIES = 3
BACKOFF_SECONDS = 0.5
TIMEOUT_SECONDS = 60
# Lichess asks for a full minute after a 429. Chess.com names no time.
RATE_LIMIT_SECONDS = 60
LONGEST_WAIT_SECONDS = 120
PASSING_TROUBLE = (429, 500, 502, 503, 504)

_log = logging.getLogger(__name__)


class CutError(InputError):
    """An answer stopped before its end."""


class MissingError(InputError):
    """The site has nothing at that address."""


class _Retry(Retry):
    def get_retry_after(self, response: BaseHTTPResponse) -> float | None:
        seconds = super().get_retry_after(response)
        if response.status == HTTPStatus.TOO_MANY_REQUESTS:
            seconds = RATE_LIMIT_SECONDS if seconds is None else seconds
            _log.warning("the site has had too many requests; waiting %.0f s", min(seconds, LONGEST_WAIT_SECONDS))
        return seconds and min(seconds, LONGEST_WAIT_SECONDS)


class Site(requests.Session):
    """The environment variable `variable` replaces the site's address."""

    def __init__(self, title: str, address: str, variable: str, user: str) -> None:
        super().__init__()
        self.title = title
        self._address = (os.environ.get(variable) or address).rstrip("/")
        # Chess.com refuses a program that does not say whom to contact.
        self.headers["User-Agent"] = f"Zermelo/{__version__} (username: {user})"
        retry = _Retry(RETRIES, status_forcelist=PASSING_TROUBLE, backoff_factor=BACKOFF_SECONDS, raise_on_status=False)
        for scheme in ("http://", "https://"):
            self.mount(scheme, HTTPAdapter(max_retries=retry))

    @contextmanager
    def answer(
        self, path: str, headers: Mapping[str, str], parameters: Mapping[str, str | int | None] | None = None
    ) -> Iterator[requests.Response]:
        """An answer of 200 or 304, whose body the block reads."""
        try:
            response = self.get(
                self._address + path, params=parameters, headers=headers, stream=True, timeout=TIMEOUT_SECONDS
            )
        except (requests.RequestException, ValueError) as error:
            raise InputError(f"cannot reach {self.title} at {self._address}: {_first_cause(error)}") from None
        with response:
            if response.status_code in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
                raise MissingError(f"{self.title} has nothing at {path}")
            if response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
                raise InputError(f"{self.title} has had too many requests (429); import again in a few minutes")
            if response.status_code not in (HTTPStatus.OK, HTTPStatus.NOT_MODIFIED):
                raise InputError(f"{self.title} answered {path} with status {response.status_code}; try again later")
            try:
                yield response
            except requests.RequestException:
                raise self.cut() from None

    def cut(self) -> CutError:
        return CutError(f"the connection to {self.title} was cut; import again to get the rest")

    def unreadable(self) -> InputError:
        return InputError(f"the answer from {self._address} is not what the API of {self.title} describes")


def _first_cause(error: BaseException) -> str:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return getattr(error, "strerror", None) or str(error)
