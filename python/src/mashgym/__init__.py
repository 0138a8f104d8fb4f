"""Fast, headless first-person 3D environments for Gymnasium.

Importing this registers every environment of the server, as in
`gymnasium.make("mashgym/BlueThenRed-v0", observation="rgb")`.
"""

from mashgym.env import Env
from mashgym.errors import Error, RequestError, ServerError
from mashgym.registry import list_envs, register_envs
from mashgym.vector import VectorEnv

__all__ = ["Env", "Error", "RequestError", "ServerError", "VectorEnv", "list_envs", "register_envs"]

register_envs()
