"""Requests and replies over an open WebSocket, in a way that survives interruption.

A library does the handshake. Frames are handled here, because the libraries cost more for a step
(bench/libraries.py) and can lose bytes to a KeyboardInterrupt.
"""

import socket
import ssl
import struct

from mashgym.eager import Eager
from mashgym.errors import ServerError

FINAL = MASKED = 0x80
BINARY, CLOSE, PING, PONG = 0x2, 0x8, 0x9, 0xA


def frame(opcode: int, payload: bytes) -> bytes:
    """Frames a payload. Its mask is zero: masking guards proxies against scripts in browsers."""
    size = len(payload)
    if size < 126:
        return struct.pack("!BB4x", FINAL | opcode, MASKED | size) + payload
    if size < 1 << 16:
        return struct.pack("!BBH4x", FINAL | opcode, MASKED | 126, size) + payload
    return struct.pack("!BBQ4x", FINAL | opcode, MASKED | 127, size) + payload


class Channel:
    """Finishes an interrupted exchange, and drops its reply, before it starts the next.

    An exception can arrive between any two bytecodes, so `count += sock.recv_into(...)` may lose
    its count. `counts.extend(map(sock.recv_into, ...))` moves the bytes and notes them within one.
    """

    def __init__(self, sock: socket.socket, eager: Eager | None = None) -> None:
        self.socket, self._eager = sock, eager
        self._inbox = memoryview(bytearray(1 << 16))
        self._surplus = b""  # what arrived after the last reply
        # The request, the surplus before it, and the counts of bytes sent and received.
        self._exchange: tuple[bytes, bytes, list[int], list[int]] | None = None

    @property
    def torn(self) -> bool:
        """Whether bytes may have been lost. A TLS socket reads in Python code, which can be cut short."""
        return self._exchange is not None and isinstance(self.socket, ssl.SSLSocket)

    def call(self, message: bytes) -> memoryview:
        """Returns the reply, which holds until the next call."""
        if self._exchange is not None:
            self._finish(*self._exchange)
        self._exchange = (frame(BINARY, message), self._surplus, [], [len(self._surplus)])
        reply = self._finish(*self._exchange)
        self._exchange = None
        return reply

    def _finish(self, request: bytes, surplus: bytes, sent: list[int], received: list[int]) -> memoryview:
        while (done := sum(sent)) < len(request):
            sent.extend(map(self.socket.send, (request[done:],)))
        if surplus:
            self._inbox[: len(surplus)] = surplus
        if self._eager:
            self._eager.wait()

        parts = []
        end, filled = 0, sum(received)
        while True:
            start = end + 2
            if filled < start:
                filled = self._fill(start, received)
            flags, size = self._inbox[end], self._inbox[end + 1]
            if size >= 126:
                start += 2 if size == 126 else 8
                if filled < start:
                    filled = self._fill(start, received)
                size = int.from_bytes(self._inbox[end + 2 : start], "big")
            end = start + size
            if filled < end:
                filled = self._fill(end, received)
            payload = self._inbox[start:end]

            if (opcode := flags & 0xF) == CLOSE:
                raise ServerError(f"it closed the connection: {bytes(payload[2:]).decode(errors='replace')}")
            if opcode == PING:
                self.socket.sendall(frame(PONG, bytes(payload)))
            elif opcode != PONG:
                parts.append(payload)
                if flags & FINAL:
                    self._surplus = bytes(self._inbox[end:filled]) if filled > end else b""
                    return payload if len(parts) == 1 else memoryview(b"".join(parts))

    def _fill(self, wanted: int, received: list[int]) -> int:
        """Reads until the inbox has the bytes wanted, and returns how many it has."""
        filled = sum(received)
        if wanted > len(self._inbox):
            larger = memoryview(bytearray(wanted + wanted // 4))
            larger[:filled] = self._inbox[:filled]
            self._inbox = larger
        while filled < wanted:
            received.extend(map(self.socket.recv_into, (self._inbox[filled:],)))
            if not received[-1]:
                raise ServerError("the connection ended")
            filled += received[-1]
        return filled
