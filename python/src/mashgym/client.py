"""A connection to a server: a private one, or one at a URL."""

import os
import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import msgspec
import numpy as np

from mashgym.channel import Channel
from mashgym.dial import complete, handshake, without_token
from mashgym.eager import eager_for
from mashgym.errors import RequestError, ServerError
from mashgym.private import PrivateServer


def plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"cannot send a {type(value).__name__} to the server: {value!r}")


encode = msgspec.msgpack.Encoder(enc_hook=plain).encode


def refusal(error: dict[str, str]) -> RequestError:
    exception = RequestError(error["message"])
    exception.code = error["code"]
    return exception


class Client:
    """Closes its connection, and stops its private server, when it is closed or collected."""

    def __init__(
        self, url: str | None, token: str | None, server_args: Sequence[str] = (), one_core: bool = False
    ) -> None:
        self.server: PrivateServer | None = None
        self.forked = False
        with ExitStack() as resources:
            if url is None:
                self.server = PrivateServer(server_args, one_core)
                resources.callback(self.server.close)
                self.url: str = self.server.url
                sock = handshake(self.url, token, self.server.socket)
            else:
                self.url = complete(url)
                sock = handshake(self.url, token or os.environ.get("MASHGYM_TOKEN"))
            # A larger batch has a better use for the core that a spin would take.
            self._channel = Channel(resources.enter_context(sock), eager_for(sock) if one_core else None)
            self.close = weakref.finalize(self, resources.pop_all().close)
        _clients.add(self)

    @property
    def lost(self) -> str | None:
        """Why this process can no longer use a connection to a server that may be well."""
        if self.forked:
            return "this environment was made before a fork, and its state belongs to the parent process"
        if self._channel.torn:
            return "a call over TLS was cut short, and the connection was lost with it"
        return None

    def exchange(self, request: dict[str, Any]) -> memoryview:
        """Returns the encoded reply, which holds until the next call."""
        if lost := self.lost:
            raise ServerError(f"{lost}: call reset() to start afresh")
        message = encode(request)
        try:
            return self._channel.call(message)
        except OSError as error:
            if error.errno is None and not isinstance(error, ServerError):
                raise  # not the socket's: a signal handler's TimeoutError, say
            if not self.close.alive:
                raise ServerError("this environment is closed") from None
            cause = self.server.fate() if self.server else error
            raise ServerError(f"lost the server at {without_token(self.url)}: {cause}") from error

    def call(self, request: dict[str, Any]) -> dict[str, Any]:
        reply: dict[str, Any] = msgspec.msgpack.decode(self.exchange(request))
        if "error" in reply:
            raise refusal(reply["error"])
        return reply


_clients: weakref.WeakSet[Client] = weakref.WeakSet()


def _let_go() -> None:
    """A forked child must neither read its parent's replies nor keep its parent's server alive."""
    for client in list(_clients):
        if client.close.alive:
            client.forked = True
            client.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_let_go)
