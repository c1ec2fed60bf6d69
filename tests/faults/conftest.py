"""The fixtures of the fault tests."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

import pytest

from faults.driver import Client
from faults.namespaces import Namespace
from faults.workload import Workload
from support.site import Site


@pytest.fixture
def connect() -> Iterator[Callable[..., Client]]:
    """connect(cluster, settings=None, prefix=()) gives a client that ends with the test."""
    clients: list[Client] = []

    def make(site: Site, settings: Mapping[str, object] | None = None, prefix: Sequence[str] = ()) -> Client:
        clients.append(Client(site, settings, prefix))
        return clients[-1]

    yield make
    for client in clients:
        client.kill()


@pytest.fixture
def make_workload(connect: Callable[..., Client]) -> Callable[..., Workload]:
    """make_workload(cluster, seed=1, prefix=()) gives writers that have yet to run."""
    return lambda site, seed=1, prefix=(): Workload(partial(connect, site, prefix=prefix), seed)


@pytest.fixture
def mounts() -> Iterator[Namespace]:
    namespace = Namespace("mount")
    yield namespace
    namespace.close()
