"""The app on a port of this machine."""

import secrets
import socket
import tempfile
import threading
import webbrowser
from contextlib import ExitStack
from pathlib import Path

from waitress.server import create_server

from engine.errors import InputError
from zermelo.app.application import application
from zermelo.app.guards import LONGEST_REQUEST, LOOPBACK
from zermelo.app.workspace import Workspace

THREADS = 8  # A search or a download holds one for as long as it runs.


class Server:
    """Listens from the start, so that a port in use does not waste a review. Port 0 is any that is free."""

    def __init__(self, port: int = 0) -> None:
        try:
            self._listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise InputError(f"cannot listen on port {port}: {error.strerror}") from None
        self._token = secrets.token_hex(24)
        self.address = f"http://{LOOPBACK}:{self._listener.getsockname()[1]}/?token={self._token}"

    def run(self, workspace: Workspace, *, open_browser: bool) -> None:
        """Until Ctrl-C."""
        with ExitStack() as last, application(workspace, self._token) as app, tempfile.TemporaryDirectory() as private:
            if open_browser:
                # Other users can read a browser's command line, so it names a private file that leads to the address.
                redirect = Path(private, "zermelo.html")
                redirect.write_text(f'<meta http-equiv="refresh" content="0; url={self.address}">', encoding="ascii")
                threading.Thread(target=webbrowser.open, args=[redirect.as_uri()], daemon=True).start()
            sockets = [self._listener]
            server = create_server(app, sockets=sockets, threads=THREADS, max_request_body_size=LONGEST_REQUEST)
            # A request that is still searching ends only when the engines do, and then needs the server to answer.
            last.callback(server.close)
            last.callback(server.task_dispatcher.shutdown)
            server.run()
