import socket
import ssl

import numpy as np
import pytest
import trustme
from support import SMALL, assert_same, interrupted_after, stopped

import mashgym
from mashgym.private import PrivateServer


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"colour": "red"}, "colour"),
        ({"map": "Moon"}, "SingleRoom"),
        ({"width": "wide"}, "width"),
        ({"level": "plan: [\n"}, "line"),
    ],
)
def test_a_bad_option_is_named(make, options, cause):
    with pytest.raises(mashgym.RequestError, match=cause) as caught:
        make(**options)
    assert caught.value.code == "bad_option"


def test_a_refused_call_changes_nothing(make, where):
    env, twin = (make(max_steps=1, **SMALL, **where).unwrapped for _ in range(2))
    with pytest.raises(mashgym.RequestError, match="reset"):
        env.step(0)
    env.reset(seed=0)
    twin.reset(seed=0)
    with pytest.raises(mashgym.RequestError, match="action"):
        env.step(4)
    with pytest.raises(TypeError, match="integer"):
        env.step(1.5)
    with pytest.raises(mashgym.RequestError, match="state"):
        env.restore(b"not a snapshot")
    with pytest.raises(ValueError, match="psoe"):
        env.reset(options={"psoe": (2, 2, 0)})
    assert_same(env.step(np.int8(2)), twin.step(np.array(2)))
    with pytest.raises(mashgym.RequestError, match="reset"):
        env.step(0)


@pytest.mark.parametrize("actions", [[0], [0, 0.5], [[0], [1]], [0, -1]])
def test_bad_vector_actions(make_vec, url, actions):
    envs = make_vec(2, url=url)
    envs.reset()
    with pytest.raises(mashgym.RequestError, match="actions"):
        envs.step(actions)


def test_a_closed_environment(make):
    env = make()
    env.close()
    with pytest.raises(mashgym.ServerError, match="closed"):
        env.reset()


def test_a_server_that_will_not_start(make, monkeypatch, tmp_path):
    with pytest.raises(mashgym.ServerError, match=r"did not start.*--no-such-flag"):
        make(server_args=["--no-such-flag"])
    monkeypatch.setenv("MASHGYM_SERVER", str(tmp_path / "absent"))
    with pytest.raises(mashgym.ServerError, match=r"cannot start.*absent"):
        make()


def test_nobody_at_the_url(make):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(mashgym.ServerError, match=r"cannot connect.*refused"):
            make(url=f"127.0.0.1:{unheard.getsockname()[1]}")


def test_a_url_as_people_type_it(make, url, monkeypatch):
    address = url.removeprefix("ws://").removesuffix("/v1")
    with socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        monkeypatch.delenv("no_proxy", raising=False)
        for typed in address, f"ws://{address}", f"http://{address}/":
            assert make(url=typed).action_space.n == 4


def test_a_unix_socket(make, own, tmp_path_factory):
    server = own(PrivateServer([f"--listen=unix:{tmp_path_factory.mktemp('s')}/s"]))
    assert_same(make(url=server.url).reset(seed=0), make().reset(seed=0))


def test_a_token(make, own, monkeypatch, tmp_path):
    (tmp_path / "token").write_text("correct-horse-battery")
    url = own(PrivateServer([f"--token-file={tmp_path / 'token'}"])).url
    with pytest.raises(mashgym.ServerError) as caught:
        make(url=f"{url}?token=nearly-right")
    assert "nearly-right" not in str(caught.value)
    with pytest.raises(mashgym.ServerError, match=r"401.*token"):
        make(url=url)
    make(url=url, token="correct-horse-battery").reset()
    monkeypatch.setenv("MASHGYM_TOKEN", "correct-horse-battery")
    make(url=url).reset()


@pytest.mark.usefixtures("tunnel")
def test_tls(make, own, monkeypatch, tmp_path):
    authority, pem = trustme.CA(), tmp_path / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    server = own(PrivateServer([f"--tls-cert={pem}", f"--tls-key={pem}"]))
    with pytest.raises(mashgym.ServerError, match="certificate") as caught:
        make(url=server.url)
    assert isinstance(caught.value.__cause__, ssl.SSLCertVerificationError)

    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    env = make(url=server.url, observation="rgb")
    first = env.reset(seed=0)
    assert_same(first, make(observation="rgb").reset(seed=0))

    with stopped(server.process), interrupted_after(0.02), pytest.raises(KeyboardInterrupt):
        env.step(2)
    with pytest.raises(mashgym.ServerError, match="reset"):
        env.step(2)
    assert_same(env.reset(seed=0), first)
