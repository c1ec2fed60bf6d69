"""A daemon's disk fills up, and later has room again. Nobody restarts anything."""

import random
import re

import pytest

from faults.checker import Checker
from faults.driver import CallFailed
from faults.namespaces import MemoryDisk
from faults.workload import SETTINGS
from support.waiting import wait_until

DATA = random.Random(1).randbytes(600_000)
SAYS_FULL = re.compile("[Nn]o space left on device|disk is full")


def put_on_memory_disk(cluster, daemon, mounts):
    disk = MemoryDisk(mounts, cluster.folder / "disk")
    mounts.house(daemon, disk.folder)
    cluster.start()
    return disk


def failure_of_put(client, path):
    try:
        client.put(path, DATA)
    except CallFailed as failure:
        return str(failure)
    return None


@pytest.mark.parametrize("daemon", [0, 1], ids=["namenode", "datanode"])
def test_a_full_disk_says_so_and_service_returns_with_the_space(mounts, make_cluster, connect, daemon):
    cluster = make_cluster(1, SETTINGS | {"dfs.namenode.resource.check.interval": 50}, start=False)
    disk = put_on_memory_disk(cluster, cluster.daemons[daemon], mounts)
    client = connect(cluster)
    client.put("/before", DATA)
    for leaving in (8 << 20, 0):
        disk.fill(leaving)
        names = iter(range(1000))
        message = wait_until(lambda names=names: failure_of_put(client, f"/full{next(names)}"), "a write to fail")
        assert SAYS_FULL.search(message), message
        assert client.read("/before") == DATA
    disk.free()
    wait_until(lambda: not failure_of_put(client, "/after"), "writes to succeed again")
    assert client.read("/after") == client.read("/before") == DATA


@pytest.mark.parametrize("daemon", [0, 1], ids=["namenode", "datanode"])
def test_a_disk_that_fills_at_once_under_load_loses_nothing(mounts, make_cluster, make_workload, daemon):
    cluster = make_cluster(1, SETTINGS | {"dfs.namenode.resource.check.interval": 50}, start=False)
    disk = put_on_memory_disk(cluster, cluster.daemons[daemon], mounts)
    workload = make_workload(cluster)

    with workload.running():
        workload.wait_for_progress(30)
        wait_until(lambda: disk.fill() or workload.failures >= 4, "writes to fail")
        disk.free()
        workload.wait_for_progress(100)
    Checker(workload).check_contents()


def test_writes_move_from_a_full_datanode_to_another(mounts, make_cluster, connect):
    cluster = make_cluster(2, SETTINGS | {"dfs.replication": 1}, start=False)
    put_on_memory_disk(cluster, cluster.datanodes[0], mounts).fill()
    client = connect(cluster)
    for number in range(5):
        client.put(f"/{number}", DATA)
        assert client.read(f"/{number}") == DATA
