"""Mounts that end with the test."""

import multiprocessing
import os
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from support.cluster import Cluster
from support.commands import run
from support.mount import SENGI_FUSE, Mount


@pytest.fixture(autouse=True)
def _needs_fuse() -> None:
    if not os.path.exists("/dev/fuse"):
        pytest.skip("this host has no /dev/fuse")


@pytest.fixture
def make_mount(tmp_path: Path) -> Iterator[Callable[..., Mount]]:
    """make_mount(cluster, *arguments) mounts it on a new folder."""
    made: list[Mount] = []

    def make(cluster: Cluster, *arguments: str) -> Mount:
        made.append(Mount(cluster, tmp_path / f"mount{len(made)}", [SENGI_FUSE, "-f", *arguments]))
        return made[-1]

    yield make
    statuses = [mount.process.poll() for mount in made]
    for mount in made:
        mount.kill()
        print(f"--- the log of {mount.path.name}\n{mount.log()[-3000:]}")  # Shown only for a failure.
    assert set(statuses) <= {None, 0, -9}, "a mount crashed"


@pytest.fixture
def mount(cluster: Cluster, make_mount: Callable[..., Mount]) -> Mount:
    return make_mount(cluster)


@pytest.fixture
def stored(cluster: Cluster) -> Iterator[Callable[[str], bytes]]:
    """stored(name) is what `hadoop fs -cat` prints.

    It runs from an earlier process: a child of the test would close its duplicates of the test's descriptors, and that
    alone stores the files.
    """
    with multiprocessing.Pool(1) as outside:
        yield lambda name: outside.apply(run, ("hadoop", "fs", "-cat", f"/{name}"), {"env": cluster.env}).data
