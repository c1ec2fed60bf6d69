"""A cluster for your own tests. Copy this file beside them, and have sengi-cluster on the PATH."""

import subprocess
from collections.abc import Iterator

import pytest


@pytest.fixture(scope="session")
def hdfs() -> Iterator[dict[str, str]]:
    """The environment of a new cluster, with its addresses in SENGI_HDFS_URL and SENGI_WEB_URL."""
    with subprocess.Popen(["sengi-cluster", "--datanodes", "3"], stdout=subprocess.PIPE, text=True) as cluster:
        try:
            assert cluster.stdout
            # The output ends when the cluster serves.
            environment = dict(line.rstrip("\n").split("=", 1) for line in cluster.stdout)
            assert environment, "sengi-cluster did not start"
            yield environment
        finally:
            cluster.terminate()
