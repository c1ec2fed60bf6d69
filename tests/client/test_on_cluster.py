"""Runs the C++ tests of this folder that need a cluster, on Sengi and on Apache HDFS."""

import random

import pytest

from support.paths import HOME


def run_suite(cluster):
    passed = cluster.run(
        HOME / "tests/client_tests", "--gtest_filter=Cluster/*", env={"SENGI_TEST_CLUSTER": cluster.uri}
    )
    assert "OK ] Cluster/OnCluster" in passed.out


@pytest.mark.parametrize("datanodes", [1, 3])
def test_on_sengi(make_cluster, datanodes):
    run_suite(make_cluster(datanodes))


@pytest.mark.interop
def test_on_apache(apache_cluster):
    run_suite(apache_cluster)


@pytest.mark.interop
@pytest.mark.parametrize("mode", ["MD5MD5CRC", "COMPOSITE_CRC"])
def test_file_checksums_equal_those_of_apaches_client(apache_cluster, mode):
    paths = {size: f"/checksums-{mode}/{size}" for size in (0, 1, 4096, 4097, 5 * 4096)}
    apache_cluster.fs("-mkdir", f"/checksums-{mode}")
    for size, path in paths.items():
        apache_cluster.fs("-Ddfs.blocksize=4096", "-put", "-", path, stdin=random.Random(size).randbytes(size))
    arguments = [f"-Ddfs.checksum.combine.mode={mode}", "-checksum", *paths.values()]
    assert apache_cluster.fs(*arguments).out == apache_cluster.apache("fs", *arguments).out
