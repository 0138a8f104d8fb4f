"""Opens the WebSocket to a server."""

import socket
import ssl
from contextlib import ExitStack
from urllib.parse import urlsplit

import websocket

from mashgym.errors import ServerError

CONNECT_SECONDS = 10
UNIX_SCHEME = "ws+unix://"

# Beyond sending at once, these notice a vanished machine in half a minute, where the system has them.
TCP_OPTIONS = {
    "TCP_NODELAY": 1,
    "TCP_KEEPIDLE": 15,
    "TCP_KEEPINTVL": 5,
    "TCP_KEEPCNT": 3,
    "TCP_USER_TIMEOUT": 30_000,
}


def complete(url: str) -> str:
    """Fills in what people leave out of an address, so that "host:11200" will do."""
    if url.startswith(UNIX_SCHEME):
        return url
    parts = urlsplit(url if "://" in url else f"ws://{url}")
    scheme = {"http": "ws", "https": "wss"}.get(parts.scheme, parts.scheme)
    if scheme not in ("ws", "wss") or not parts.hostname:
        raise ValueError(f"{without_token(url)!r} is not a server's URL, such as ws://127.0.0.1:11200/v1")
    return parts._replace(scheme=scheme, path=parts.path.rstrip("/") or "/v1").geturl()


def without_token(url: str) -> str:
    return url.partition("?")[0]


def handshake(url: str, token: str | None, sock: socket.socket | None = None) -> socket.socket:
    """Connects, unless given a connected socket. It uses no web proxy."""
    name, target = without_token(url), url
    with ExitStack() as on_failure:
        try:
            if sock is None and url.startswith(UNIX_SCHEME):
                path, _, query = url.removeprefix(UNIX_SCHEME).partition(":/v1")
                sock, target = (
                    on_failure.enter_context(socket.socket(socket.AF_UNIX)),
                    f"ws://localhost/v1{query}",
                )
                sock.connect(path)
            elif sock is None:
                sock = on_failure.enter_context(connect_tcp(url))
            sock.settimeout(CONNECT_SECONDS)
            header = {"Authorization": f"Bearer {token}"} if token else {}
            websocket.create_connection(
                target, socket=sock, header=header, suppress_origin=True, redirect_limit=0
            )
        except websocket.WebSocketBadStatusException as error:
            reason = (error.resp_body or b"").decode(errors="replace").strip()[:200]
            raise ServerError(
                f"{name} refused the connection with status {error.status_code}: {reason}"
            ) from None
        except (OSError, websocket.WebSocketException) as error:
            raise ServerError(f"cannot connect to {name}: {error}") from error
        sock.settimeout(None)
        on_failure.pop_all()
    return sock


def connect_tcp(url: str) -> socket.socket:
    parts = urlsplit(url)
    secure = parts.scheme == "wss"
    sock = socket.create_connection((parts.hostname, parts.port or (443 if secure else 80)), CONNECT_SECONDS)
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in TCP_OPTIONS.items():
        if hasattr(socket, name):
            sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    return ssl.create_default_context().wrap_socket(sock, server_hostname=parts.hostname) if secure else sock
