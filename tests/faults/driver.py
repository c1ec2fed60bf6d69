"""Sengi's client library, one call at a time, through the program built from client_driver.cc."""

import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Self

from support.daemon import setting_text
from support.paths import HOME
from support.site import Site

NOT_FOUND = "java.io.FileNotFoundException"


class CallFailed(Exception):
    def __init__(self, java_class: str, message: str) -> None:
        super().__init__(f"{java_class}: {message}")
        self.java_class = java_class


class Client:
    """A process with one lease and at most one file open for writing. Only kill() is for other threads."""

    def __init__(self, site: Site, settings: Mapping[str, object] | None = None, prefix: Sequence[str] = ()) -> None:
        definitions = [f"{key}={setting_text(value)}" for key, value in (settings or {}).items()]
        command = [*prefix, str(HOME / "tests/client_driver"), *definitions]
        self._process = subprocess.Popen(command, env=site.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._was_killed = False

    @property
    def alive(self) -> bool:
        return not self._was_killed

    def call(self, *words: str | int, data: bytes = b"") -> bytes:
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        with suppress(BrokenPipeError):
            requests.write(" ".join(map(str, words)).encode() + b"\n" + data)
            requests.flush()
        status, _, size = answers.readline().decode().partition(" ")
        body = answers.read(int(size or 0))
        if not size.endswith("\n") or len(body) < int(size):
            assert self._was_killed, f"the client crashed in {words} with status {self._process.wait()}"
            raise CallFailed("killed", "the test killed the client")
        if status != "ok":
            raise CallFailed(status, body.decode())
        return body

    def write(self, data: bytes) -> None:
        self.call("write", len(data), data=data)

    def put(self, path: str, data: bytes) -> None:
        self.call("create", path, "overwrite")
        self.write(data)
        self.call("close")

    def read(self, path: str) -> bytes:
        return self.call("read", path)

    def lengths(self, directory: str) -> dict[str, int]:
        return {f"{directory}/{name}": int(length) for name, length in self._rows("list", directory)}

    def blocks(self, path: str) -> dict[str, list[str]]:
        """Each block's name, and the addresses of the replicas that the NameNode takes for good."""
        return {name: addresses for name, *addresses in self._rows("blocks", path)}

    def kill(self) -> None:
        self._was_killed = True
        self._process.kill()
        self._process.wait()

    def _rows(self, verb: str, path: str) -> list[list[str]]:
        return [line.split() for line in self.call(verb, path).decode().splitlines()]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()
