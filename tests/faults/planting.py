"""Gives a daemon one of the bugs of planted_bugs.cc, from outside. One that runs is restarted with it."""

from support.daemon import Daemon
from support.paths import HOME


def plant(daemon: Daemon, bug: str) -> None:
    daemon.env |= {"LD_PRELOAD": str(HOME / "tests/libplanted_bugs.so"), "PLANTED_BUG": bug}
    if daemon.running:
        daemon.restart()
