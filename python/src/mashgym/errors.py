"""The exceptions that mashgym raises."""

import gymnasium


class Error(gymnasium.error.Error):
    """Any failure that mashgym reports."""


class RequestError(Error, ValueError):
    """The server refused a call. Nothing has changed, and the environment is still usable."""

    code = ""
    """The protocol's error code, such as "bad_option"."""


class ServerError(Error, ConnectionError):
    """The server could not be started or reached, or has gone."""
