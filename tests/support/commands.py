"""Runs programs to their end and keeps what they print."""

import os
import shlex
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

Argument = str | int | Path


@dataclass(frozen=True)
class Outcome:
    status: int
    data: bytes  # Standard output as it came.
    err: str

    @property
    def out(self) -> str:
        return self.data.decode(errors="replace")

    @property
    def lines(self) -> list[str]:
        return self.out.splitlines()


def run(
    *command: Argument,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    stdin: str | bytes = b"",
    check: bool = True,
    timeout: float = 300,
) -> Outcome:
    """With `check`, a non-zero exit fails the test and shows the program's output."""
    words = [str(word) for word in command]
    done = subprocess.run(
        words, env=env, cwd=cwd, input=os.fsencode(stdin), capture_output=True, timeout=timeout, check=False
    )
    outcome = Outcome(done.returncode, done.stdout, done.stderr.decode(errors="replace"))
    if check and outcome.status != 0:
        raise AssertionError(
            f"{shlex.join(words)} exited with {outcome.status}\n{outcome.out[-4000:]}{outcome.err[-8000:]}"
        )
    return outcome
