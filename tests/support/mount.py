"""A real FUSE mount whose process a test can watch and kill."""

import errno
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from support.commands import Argument, run
from support.paths import HOME
from support.site import Site
from support.waiting import wait_until

SENGI_FUSE = HOME / "bin/sengi-fuse"


def mount_entry(path: Path) -> list[str] | None:
    """The fields of its line in the kernel's table: source, path, type and options."""
    lines = (line.split() for line in Path("/proc/self/mounts").read_text().splitlines())
    return next((fields[:4] for fields in lines if fields[1] == str(path)), None)


def unmount(path: Path) -> None:
    """Lazily, so that it works whatever a failed test has left open."""
    if mount_entry(path):
        run("fusermount3", "-uz", path)


class Mount:
    """`command` stays in the foreground and takes the mount point as its last argument."""

    def __init__(self, site: Site, path: Path, command: Sequence[Argument] = (SENGI_FUSE, "-f")) -> None:
        path.mkdir(exist_ok=True)
        self.path = path
        self._log = path.with_suffix(".log")
        with self._log.open("ab") as log:
            words = [str(word) for word in (*command, path)]
            self.process = subprocess.Popen(words, env=site.env, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        try:
            wait_until(lambda: self.process.poll() is not None or mount_entry(path), f"{path} to be mounted")
            assert self.process.poll() is None, self.log()
            os.stat(path)
        except BaseException:
            self.kill()
            raise

    def __truediv__(self, name: str) -> Path:
        return self.path / name

    def log(self) -> str:
        return self._log.read_text(errors="replace")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        unmount(self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()


@contextmanager
def fails_with(number: int) -> Iterator[None]:
    """The block must raise this errno."""
    try:
        yield
    except OSError as error:
        assert error.errno == number, f"expected {errno.errorcode[number]}, got {error}"
    else:
        raise AssertionError(f"expected {errno.errorcode[number]}, but the call succeeded")
