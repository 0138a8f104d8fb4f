"""Compares Python's WebSocket and msgpack libraries on a real server's replies.

Prints a Markdown table of this process's CPU microseconds for one step, the best of several rounds.
"""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

import msgpack
import msgspec
import numpy as np
import ormsgpack
import picows
import websocket
import websockets.sync.client
import wsproto.connection
import wsproto.events
from websockets.protocol import CLIENT, OPEN, Protocol

from mashgym.channel import Channel
from mashgym.dial import handshake
from mashgym.private import PrivateServer
from mashgym.wire import Result, Tensor

Call = Callable[[bytes], Any]

CASES = {"1 kB reply": (1, 20, 15), "1 of 160x120": (1, 160, 120), "64 of 160x120": (64, 160, 120)}
ROUNDS, ROUND_SECONDS = 5, 0.1
READ_BYTES = 1 << 16


@contextmanager
def own_frames(url: str) -> Iterator[Call]:
    with handshake(url, None) as sock:
        yield Channel(sock).call


@contextmanager
def websocket_client(url: str) -> Iterator[Call]:
    with closing(websocket.create_connection(url, enable_multithread=False)) as link:
        yield lambda message: link.send_binary(message) and link.recv()


@contextmanager
def websockets_sync(url: str) -> Iterator[Call]:
    with websockets.sync.client.connect(url, max_size=None, compression=None, proxy=None) as link:
        yield lambda message: link.send(message) or link.recv()


@contextmanager
def websockets_sans_io(url: str) -> Iterator[Call]:
    protocol = Protocol(CLIENT, state=OPEN, max_size=None)

    def call(message: bytes) -> Any:
        protocol.send_binary(message)
        sock.sendall(*protocol.data_to_send())
        while not (frames := protocol.events_received()):
            protocol.receive_data(sock.recv(READ_BYTES))
        return frames[0].data

    with handshake(url, None) as sock:
        yield call


@contextmanager
def wsproto_sans_io(url: str) -> Iterator[Call]:
    protocol = wsproto.connection.Connection(wsproto.connection.CLIENT)

    def call(message: bytes) -> bytes:
        sock.sendall(protocol.send(wsproto.events.BytesMessage(message)))
        parts: list[Any] = []
        while not (parts and parts[-1].message_finished):
            protocol.receive_data(sock.recv(READ_BYTES))
            parts += protocol.events()
        return b"".join(part.data for part in parts)

    with handshake(url, None) as sock:
        yield call


@contextmanager
def picows_loop(url: str) -> Iterator[Call]:
    """Gymnasium's calls block, so each runs the event loop until its reply comes."""

    class Listener(picows.WSListener):
        def on_ws_frame(self, transport: Any, frame: Any) -> None:
            self.reply = frame.get_payload_as_bytes()
            loop.stop()

    def call(message: bytes) -> bytes:
        transport.send(picows.WSMsgType.BINARY, message)
        loop.run_forever()
        return listener.reply

    with closing(asyncio.new_event_loop()) as loop:
        transport, listener = loop.run_until_complete(picows.ws_connect(Listener, url))
        yield call
        transport.disconnect()
        loop.run_until_complete(transport.wait_disconnected())


def with_maps(unpack: Callable[[bytes], Any], reply: bytes) -> Any:
    """These give read-only bytes, and an observation must be writable."""
    obs = unpack(reply)["obs"]
    return np.frombuffer(obs["data"], obs["dtype"]).reshape(obs["shape"]).copy()


def with_structs(decode: Callable[[bytes], Any], reply: bytes) -> Any:
    return decode(reply).obs.array()


SOCKETS = {
    "websocket-client's handshake, own frames": own_frames,
    "websocket-client": websocket_client,
    "websockets, sync": websockets_sync,
    "websockets, sans-I/O": websockets_sans_io,
    "wsproto": wsproto_sans_io,
    "picows": picows_loop,
}
DECODERS = {
    "msgspec, typed": partial(with_structs, msgspec.msgpack.Decoder(Result[Tensor]).decode),
    "msgpack": partial(with_maps, msgpack.unpackb),
    "ormsgpack": partial(with_maps, ormsgpack.unpackb),
}


def cpu_microseconds(work: Callable[[], Any]) -> float:
    def one_round() -> float:
        calls, start = 0, time.process_time()
        while (spent := time.process_time() - start) < ROUND_SECONDS:
            for _ in range(10):
                work()
            calls += 10
        return spent / calls * 1e6

    return min(one_round() for _ in range(ROUNDS))


def main() -> None:
    table: dict[str, list[float]] = {name: [] for name in SOCKETS | DECODERS}
    with closing(PrivateServer()) as server:
        for batch, width, height in CASES.values():
            options = {"observation": "rgb", "width": width, "height": height}
            make = {"op": "make", "env": "BlueThenRed-v0", "num_envs": batch, "options": options}
            step = msgpack.packb({"op": "step", "actions": [2] * batch})
            for name, connect in SOCKETS.items():
                with connect(server.url) as call:
                    call(msgpack.packb(make))
                    call(msgpack.packb({"op": "reset"}))
                    reply = bytes(call(step))
                    table[name].append(cpu_microseconds(partial(call, step)))
            for name, decode in DECODERS.items():
                table[name].append(cpu_microseconds(partial(decode, reply)))
    print("| Library |", " | ".join(CASES), "|\n|---|" + "--:|" * len(CASES))
    for name, costs in table.items():
        print(f"| {name} |", " | ".join(f"{cost:,.1f}" for cost in costs), "|")


if __name__ == "__main__":
    main()
