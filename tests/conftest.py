"""The fixtures of all Python tests. docs/testing.md describes them."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import pytest

from support.cluster import ApacheCluster, Cluster, MiniCluster
from support.single_host import SingleHost
from support.site import Site


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--interop", action="store_true", help="also run the slow tests with other projects' programs")
    parser.addoption("--apache", action="store_true", help="put Apache HDFS in Sengi's place, to check a test itself")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    if not config.getoption("--interop"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("interop")])
        items[:] = [item for item in items if not item.get_closest_marker("interop")]


def _maker(kind: Callable[..., Cluster], folder: Path) -> Iterator[Callable[..., Cluster]]:
    made: list[Cluster] = []

    def make(datanodes: int = 1, settings: Mapping[str, object] | None = None, start: bool = True) -> Cluster:
        made.append(kind(Path(f"{folder}{len(made)}"), datanodes, settings))
        return made[-1].start() if start else made[-1]

    yield make
    for cluster in made:
        cluster.kill()
        for daemon in cluster.daemons:
            if daemon.process:
                print(f"--- the end of {daemon.name}'s log\n{daemon.log()[-3000:]}")  # Shown only for a failure.


@pytest.fixture
def make_cluster(tmp_path: Path, pytestconfig: pytest.Config) -> Iterator[Callable[..., Cluster]]:
    """make_cluster(datanodes=1, settings=None, start=True) gives a Sengi cluster that ends with the test."""
    yield from _maker(ApacheCluster if pytestconfig.getoption("--apache") else MiniCluster, tmp_path / "cluster")


@pytest.fixture
def make_apache_cluster(tmp_path: Path) -> Iterator[Callable[..., Cluster]]:
    """The same for Apache HDFS."""
    yield from _maker(ApacheCluster, tmp_path / "apache")


@pytest.fixture
def cluster(make_cluster: Callable[..., Cluster]) -> Cluster:
    """A new Sengi cluster with one DataNode."""
    return make_cluster()


@pytest.fixture(scope="session")
def apache_cluster(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Cluster]:
    """One Apache cluster with one DataNode for the whole run, as a start takes seconds. Work in your own directory."""
    with ApacheCluster(tmp_path_factory.mktemp("apache"), 1, {"dfs.namenode.fs-limits.min-block-size": 0}) as shared:
        yield shared


@pytest.fixture
def site(tmp_path: Path) -> Site:
    """The commands, with an empty configuration and no cluster."""
    return Site(tmp_path / "site")


@pytest.fixture
def host(tmp_path: Path) -> Iterator[SingleHost]:
    """The commands, with free ports for whatever start-dfs.sh and start-yarn.sh start. It is stopped afterwards."""
    with SingleHost(tmp_path / "host") as made:
        yield made
