import itertools
import os
import signal
import socket
import sys
import threading

import pytest
from support import SMALL, assert_same, interrupted_after, script, server_process, stopped

from mashgym import channel
from mashgym.errors import ServerError


def test_ctrl_c_at_the_terminal_spares_the_server():
    source = """
env = gymnasium.make("mashgym/BlueThenRed-v0")
first, _ = env.reset(seed=0)
try:
    print("running")
    while True:
        env.reset()
        env.step(2)
except KeyboardInterrupt:
    print((env.reset(seed=0)[0] == first).all())
"""
    with script("import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + source) as child:
        assert child.stdout.readline() == "running\n"
        os.killpg(child.pid, signal.SIGINT)
        assert child.stdout.readline() == "True\n"


def test_an_interrupted_step_is_taken_and_its_reply_dropped(make):
    env, twin = make(**SMALL), make(**SMALL)
    env.reset(seed=0)
    twin.reset(seed=0)
    with stopped(server_process(env)), interrupted_after(0.02), pytest.raises(KeyboardInterrupt):
        env.step(2)
    twin.step(2)
    assert_same(env.step(2), twin.step(2))


def test_an_interrupt_at_every_bytecode_of_a_step(make_vec, where):
    """The batch is large enough to be lent, and to take many reads over TCP."""
    envs = make_vec(5, observation="rgb", **where)
    first = envs.reset(seed=0)

    def interrupt_at(moment):
        counter = itertools.count()

        def trace(frame, event, arg):
            frame.f_trace_opcodes = True
            if event == "opcode" and next(counter) == moment:
                raise KeyboardInterrupt
            return trace

        return trace

    for moment in itertools.count():
        try:
            sys.settrace(interrupt_at(moment))
            envs.step([2] * 5)
            break
        except KeyboardInterrupt:
            pass
        finally:
            sys.settrace(None)
        assert (envs.reset(seed=0)[0] == first[0]).all()
    assert moment > 200


@pytest.mark.parametrize("size", [0, 125, 126, 65535, 65536])
def test_a_reply_in_fragments_among_pings(size):
    """A proxy may reframe what the server sent. The bytes here follow RFC 6455, section 5.2."""
    body = bytes(i % 251 for i in range(size))
    length = bytes([size]) if size < 126 else b"\x7e" + size.to_bytes(2, "big") if size < 65536 else None
    stream = b"\x02\x02ab" + b"\x89\x01p" + b"\x80" + (length or b"\x7f" + size.to_bytes(8, "big")) + body
    stream += b"\x8a\x00" + b"\x82\x04next" + b"\x88\x06\x03\xe9gone"
    ours, theirs = socket.socketpair()
    with ours, theirs:
        writer = threading.Thread(target=theirs.sendall, args=[stream])
        writer.start()
        link = channel.Channel(ours)
        assert link.call(b"1") == b"ab" + body
        assert link.call(b"2") == b"next"
        with pytest.raises(ServerError, match="gone"):
            link.call(b"3")
        writer.join()
        assert b"\x8a\x81\0\0\0\0p" in theirs.recv(100)
