"""Plays blue-then-red over the bare protocol, with no mashgym package.

Needs: pip install msgpack numpy websocket-client
Usage: python client.py [ws://127.0.0.1:11200/v1]
"""

import sys
from typing import Any

import msgpack
import numpy as np
import websocket

FORWARD, LEFT, RIGHT = 0, 2, 3
RED, BLUE = 0, 2


def call(op: str, **fields: Any) -> dict[str, Any]:
    socket.send_binary(msgpack.packb({"op": op, **fields}))
    reply = msgpack.unpackb(socket.recv())
    if "error" in reply:
        raise RuntimeError(reply["error"]["message"])
    return reply


def first_row(tensor: dict[str, Any]) -> Any:
    return np.frombuffer(tensor["data"], tensor["dtype"]).reshape(tensor["shape"])[0]


def steer(frame: np.ndarray, channel: int) -> int:
    """Turns until the colour is ahead, then walks."""
    _, columns = np.nonzero(frame[..., channel] > 2 * frame[..., 1].astype(int))
    offset = columns.mean() / frame.shape[1] - 0.5 if columns.size else -1
    return LEFT if offset < -0.1 else RIGHT if offset > 0.1 else FORWARD


socket = websocket.create_connection(sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:11200/v1")
call("make", env="BlueThenRed-v0", options={"observation": "rgb"})
for seed in range(5):
    reply, wanted, total, ended = call("reset", seeds=[seed]), BLUE, 0.0, False
    while not ended:
        reply = call("step", actions=[steer(first_row(reply["obs"]), wanted)])
        reward = first_row(reply["reward"])
        total += reward
        if reward > 0:
            wanted = RED
        ended = first_row(reply["terminated"]) or first_row(reply["truncated"])
    print(f"seed {seed}: return {total:g}, {'success' if first_row(reply['info']['success']) else 'failure'}")
socket.close()
