"""The suite `pig` on 2 GB of CSV. It needs 15 GB of disk."""

from collections.abc import Iterator
from pathlib import Path

from measure import Figure
from suites.pig import compare


def run(folder: Path) -> Iterator[Figure]:
    yield from compare(folder, "2 GB", 2_000_000_000, runs=1)
