"""Registers environments with Gymnasium from a server's own table."""

from contextlib import closing
from typing import Any

import gymnasium

from mashgym.client import Client

NAMESPACE = "mashgym/"


def list_envs(url: str | None = None, token: str | None = None) -> list[dict[str, Any]]:
    """Gives the id, description, maps and default options of each environment that a server has."""
    with closing(Client(url, token)) as client:
        envs: list[dict[str, Any]] = client.call({"op": "list"})["envs"]
        return envs


def register_envs(url: str | None = None, token: str | None = None) -> None:
    """Registers those of a server's environments that Gymnasium lacks, bound to that server."""
    for env in list_envs(url, token):
        if (name := NAMESPACE + env["id"]) not in gymnasium.registry:
            gymnasium.register(
                name,
                entry_point="mashgym:Env",
                vector_entry_point="mashgym:VectorEnv",
                kwargs={"env_id": env["id"]} | ({"url": url, "token": token} if url else {}),
            )
