"""Listening on the loopback address, and running the application there."""

import socket

import uvicorn

from ratchet.errors import RatchetError
from ratchet.web import access, app

# The same port each time lets an open tab carry on after a restart, with its drafts.
USUAL_PORT = 7283


class Server:
    """A server that listens from the moment it is made, and answers once it is run."""

    def __init__(self, started_in: str | None, port: int | None) -> None:
        self._listener = _listen(port)
        self._keys = access.Keys()
        port = int(self._listener.getsockname()[1])
        self._app = app.create(self._keys, port, started_in)
        self.address = f"http://{access.HOST}:{port}/"

    def secret_link(self) -> str:
        return f"{self.address}#secret={self._keys.secret}"

    def one_time_link(self) -> str:
        return f"{self.address}#once={self._keys.issue_ticket()}"

    def run(self) -> None:
        """Answer requests until the process is told to stop."""
        config = uvicorn.Config(
            self._app,
            log_level="error",
            access_log=False,
            server_header=False,
            proxy_headers=False,
            lifespan="off",
            http="h11",  # It limits the size of a request's head.
            ws="none",
            workers=1,
        )
        uvicorn.Server(config).run([self._listener])


def _listen(port: int | None) -> socket.socket:
    wanted = USUAL_PORT if port is None else port
    try:
        return socket.create_server((access.HOST, wanted))
    except OSError as error:
        if port is None:
            return socket.create_server((access.HOST, 0))
        raise RatchetError(
            f"Port {port} is in use, or is not open to you. Give another, or leave out --port."
        ) from error
