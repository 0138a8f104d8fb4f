import os
import subprocess
from contextlib import ExitStack, closing

import gymnasium
import pytest
from support import REPOSITORY

from mashgym.private import PrivateServer


@pytest.fixture(scope="session")
def url():
    with closing(PrivateServer()) as server:
        yield server.url


@pytest.fixture
def tunnel(monkeypatch):
    """Makes the memory that a server offers look like some other file, as it does from another machine."""
    readlink = os.readlink
    monkeypatch.setattr(os, "readlink", lambda *a, **k: str(readlink(*a, **k)).replace("/memfd:", "/other:"))


@pytest.fixture(params=["private", "local", "tunnelled"])
def where(request, url):
    """Options that take a test through each kind of shared memory, and then through TCP."""
    if request.param == "tunnelled":
        request.getfixturevalue("tunnel")
    return {} if request.param == "private" else {"url": url}


@pytest.fixture
def own():
    """Closes what it is given when the test ends."""
    with ExitStack() as stack:
        yield lambda thing: stack.enter_context(closing(thing))


@pytest.fixture
def make(own):
    return lambda name="BlueThenRed-v0", **options: own(gymnasium.make(f"mashgym/{name}", **options))


@pytest.fixture
def make_vec(own):
    def make_vec(num_envs, name="BlueThenRed-v0", **options):
        return own(gymnasium.make_vec(f"mashgym/{name}", num_envs, **options))

    return make_vec


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    """A folder with the repository's other Go programs."""
    folder = tmp_path_factory.mktemp("programs")
    command = ["go", "build", "-ldflags=-s -w", "-o", folder, "./cmd/agent", "./examples/go-server"]
    subprocess.run(command, cwd=REPOSITORY, env=os.environ | {"CGO_ENABLED": "0"}, check=True)
    return folder
