"""A server that belongs to one environment, and dies with this process."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

from mashgym.errors import ServerError

# Windows cannot hand a child a socket or memory in this way, so there the client uses loopback TCP.
INHERITS = sys.platform != "win32"
OWN_SERVER = str(
    Path(__file__).with_name("bin") / ("envserver.exe" if sys.platform == "win32" else "envserver")
)
GREETING = "listening on "
DYING_SECONDS = 1  # from closing its socket to having a status
EXIT_SECONDS = 10  # to finish its recordings


def main() -> None:
    """The `envserver` command of an installed package."""
    command = [OWN_SERVER, *sys.argv[1:]]
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    os.execvp(command[0], command)


def anonymous_file() -> IO[bytes]:
    if sys.platform == "linux" and hasattr(os, "memfd_create"):
        return open(os.memfd_create("mashgym"), "r+b")
    return tempfile.TemporaryFile()


class PrivateServer:
    """The server exits when its standard input closes, which happens however this process ends."""

    def __init__(self, args: Sequence[str] = (), one_core: bool = False) -> None:
        self.socket: socket.socket | None = None
        self.memory: IO[bytes] | None = None
        program = os.environ.get("MASHGYM_SERVER") or OWN_SERVER
        command = [program, "--listen=127.0.0.1:0", "--exit-with-stdin", "--log-level=warn"]

        with ExitStack() as ours, ExitStack() as theirs:
            self._log = ours.enter_context(tempfile.TemporaryFile())
            # Outside the terminal's process group, the server does not get Ctrl-C.
            spawn: dict[str, Any] = {"start_new_session": True}
            if sys.platform == "win32":
                spawn = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
            if INHERITS:
                self.socket, far = socket.socketpair()
                ours.enter_context(self.socket)
                theirs.enter_context(far)
                self.memory = ours.enter_context(anonymous_file())
                spawn["pass_fds"] = far.fileno(), self.memory.fileno()
                command += [f"--private-socket={far.fileno()}", f"--shared-memory={self.memory.fileno()}"]
            # A token that is meant for another server would lock this one's viewer.
            environment = {key: value for key, value in os.environ.items() if key != "MASHGYM_TOKEN"}
            if one_core:
                # With a core to spare, Go wakes a second thread for every request.
                environment.setdefault("GOMAXPROCS", "1")
            try:
                self.process = subprocess.Popen(
                    [*command, *args],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=self._log,
                    env=environment,
                    **spawn,
                )
            except OSError as error:
                raise ServerError(f"cannot start the server {program}: {error}") from error
            assert self.process.stdin and self.process.stdout
            ours.callback(self._reap)
            ours.enter_context(self.process.stdin)
            line = ours.enter_context(self.process.stdout).readline().decode(errors="replace")
            if not line.startswith(GREETING):
                raise ServerError(f"the server {program} did not start: {line}{self.fate()}")
            self.url = line.removeprefix(GREETING).strip()
            self._resources = ours.pop_all()

    def fate(self) -> str:
        """Says how a server that stopped answering ended, with what it logged."""
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(DYING_SECONDS)
        self._log.seek(0)
        log = self._log.read(2000).decode(errors="replace").strip()
        if (status := self.process.returncode) is None:
            return f"it is still running. {log}".strip()
        ending = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        return f"it {ending}. {log}".strip()

    def close(self) -> None:
        """Stops the server. In a forked child it only lets go, since the server is no child of that."""
        self._resources.close()

    def _reap(self) -> None:
        try:
            self.process.wait(EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
