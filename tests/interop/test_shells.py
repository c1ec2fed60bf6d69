"""Each project's shell on the other's cluster, with a file of several blocks on three DataNodes."""

import filecmp
import random

import pytest

SIZE = 300_000_000


@pytest.fixture(scope="module")
def large_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("large") / "large"
    noise = random.Random(1)
    with file.open("wb") as output:
        for _ in range(SIZE // 1_000_000):
            output.write(noise.randbytes(1_000_000))
    yield file
    file.unlink()


def round_trip(cluster, fs, file):
    fs("-put", file, "/large")
    mode, replication, _, _, size, *_, path = fs("-ls", "/large").out.split()
    assert (mode, replication, int(size), path) == ("-rw-r--r--", "3", SIZE, "/large")
    for node in cluster.datanodes:
        assert sum(entry.stat().st_size for entry in node.data_dir.rglob("*")) > SIZE, f"{node.name} has no whole copy"
    fs("-get", "/large", cluster.folder / "copy")
    assert filecmp.cmp(file, cluster.folder / "copy", shallow=False)


def test_apaches_shell_on_sengi(make_cluster, large_file):
    cluster = make_cluster(3)
    round_trip(cluster, lambda *arguments: cluster.apache("fs", *arguments), large_file)


def test_sengis_shell_on_apache(make_apache_cluster, large_file):
    cluster = make_apache_cluster(3)
    round_trip(cluster, cluster.fs, large_file)
