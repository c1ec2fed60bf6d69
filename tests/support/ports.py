"""Loopback ports for test daemons."""

import random
import socket

# Below the kernel's ephemeral range, so that no outgoing connection takes a daemon's port while it restarts.
_CANDIDATES = iter(random.SystemRandom().sample(range(10000, 19000), 9000))


def free_port() -> int:
    """A port that nothing listens on, and that this process has not been given before."""
    for port in _CANDIDATES:
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port
    raise RuntimeError("no free port is left")


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
