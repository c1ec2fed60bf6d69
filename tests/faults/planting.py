"""Gives a daemon one of the bugs of planted_bugs.cc, from outside."""

from support.daemon import Daemon
from support.paths import HOME


def plant(daemon: Daemon, bug: str) -> None:
    daemon.env |= {"LD_PRELOAD": str(HOME / "tests/libplanted_bugs.so"), "PLANTED_BUG": bug}
    daemon.restart()
