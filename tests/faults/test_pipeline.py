"""One fault at a chosen step of a write or a read. The client has to carry on."""

import random
import threading
import time
from contextlib import contextmanager

import pytest

from faults.driver import CallFailed
from faults.workload import BLOCK_BYTES, SETTINGS
from support.waiting import wait_until

DATA = random.Random(1).randbytes(2 * BLOCK_BYTES + 1234)
FIRST, REST = DATA[:70_001], DATA[70_001:]


def pipeline_of(cluster, client, path):
    by_address = {f"127.0.0.1:{node.port}": node for node in cluster.datanodes}
    return [by_address[address] for address in [*client.blocks(path).values()][-1]]


@contextmanager
def in_a_moment(action):
    timer = threading.Timer(0.3, action)
    timer.start()
    try:
        yield
    finally:
        timer.join()


def start_writing(client, path="/file"):
    client.call("create", path)
    client.write(FIRST)
    client.call("flush")


def finish_writing(client):
    client.write(REST)
    client.call("close")


@pytest.mark.parametrize("stage", ["streaming", "closing", "appending"])
def test_a_write_outlives_the_datanode_at_each_position(make_cluster, connect, stage):
    cluster = make_cluster(3, SETTINGS)
    for position in range(3):
        client = connect(cluster)
        client.call("delete", "/file")
        start_writing(client)
        if stage == "appending":
            client.call("close")
            client.call("append", "/file")
        pipeline_of(cluster, client, "/file")[position].kill()
        client.write(b"" if stage == "closing" else REST)
        client.call("close")
        cluster.start()
        assert client.read("/file") == (FIRST if stage == "closing" else DATA)


@pytest.mark.parametrize("position", [0, 1])
def test_a_hung_datanode_is_the_one_left_out(make_cluster, connect, position):
    cluster = make_cluster(2, SETTINGS)
    client = connect(cluster)
    start_writing(client)
    pipeline_of(cluster, client, "/file")[position].pause()
    finish_writing(client)
    assert client.read("/file") == DATA


def test_a_spare_datanode_takes_the_place_of_a_lost_one(make_cluster, connect):
    cluster = make_cluster(3, SETTINGS | {"dfs.replication": 2})
    client = connect(cluster)
    start_writing(client)
    first, second = pipeline_of(cluster, client, "/file")
    first.kill()
    client.write(b"more")
    client.call("flush")
    second.kill()
    finish_writing(client)
    assert client.read("/file") == FIRST + b"more" + REST


@pytest.mark.parametrize("daemon", [0, 1], ids=["namenode", "only datanode"])
def test_a_write_waits_for_a_restart(make_cluster, connect, daemon):
    cluster = make_cluster(1, SETTINGS)
    client = connect(cluster)
    start_writing(client)
    cluster.daemons[daemon].kill()
    with in_a_moment(cluster.start):
        finish_writing(client)
    assert client.read("/file") == DATA


def test_a_write_goes_on_with_whichever_datanode_returns(make_cluster, connect):
    cluster = make_cluster(3, SETTINGS)
    client = connect(cluster)
    start_writing(client)
    first, *_ = pipeline_of(cluster, client, "/file")
    for node in cluster.datanodes:
        node.kill()
    with in_a_moment(first.start):
        finish_writing(client)
    assert client.read("/file") == DATA


def test_a_write_fails_by_its_deadline_when_every_datanode_is_gone(make_cluster, connect):
    cluster = make_cluster(2, SETTINGS)
    client = connect(cluster, {"sengi.client.retry.timeout": "200ms"})
    start_writing(client)
    for node in cluster.datanodes:
        node.kill()
    with pytest.raises(CallFailed, match="no DataNode with its last block is left"):
        finish_writing(client)


def test_an_idle_writer_keeps_its_pipeline_and_lease_and_a_dead_one_loses_them(make_cluster, connect):
    cluster = make_cluster(
        1, SETTINGS | {"dfs.namenode.lease-hard-limit-sec": 2, "sengi.namenode.lease.soft-limit": "1s"}
    )
    idle, dead, reader = connect(cluster), connect(cluster), connect(cluster)
    start_writing(idle)
    block = reader.blocks("/file")
    dead.call("create", "/dead")
    dead.write(FIRST)
    dead.call("flush")
    dead.kill()
    wait_until(lambda: reader.call("closed", "/dead") == b"true", "the dead writer's lease to end")
    assert reader.read("/dead") == FIRST
    time.sleep(0.5)
    idle.write(b"!")
    idle.call("close")
    assert reader.blocks("/file") == block, "a new stamp shows that the pipeline had broken"


def test_a_read_goes_to_whichever_replica_answers(make_cluster, connect):
    cluster = make_cluster(3, SETTINGS)
    client = connect(cluster)
    client.put("/file", DATA)
    cluster.datanodes[0].kill()
    cluster.datanodes[1].pause()
    assert client.read("/file") == DATA
    cluster.datanodes[1].kill()
    cluster.datanodes[2].kill()
    with pytest.raises(CallFailed, match="BlockMissingException: Could not obtain block"):
        client.read("/file")


@pytest.mark.interop
def test_each_stage_recovers_on_apache_too(make_apache_cluster, connect):
    cluster = make_apache_cluster(2)
    stages = {"/streaming": DATA, "/closing": FIRST, "/appending": DATA}
    clients = {path: connect(cluster) for path in stages}
    for path, client in clients.items():
        start_writing(client, path)
    clients["/appending"].call("close")
    clients["/appending"].call("append", "/appending")
    cluster.datanodes[0].kill()
    for path, data in stages.items():
        clients[path].write(data[len(FIRST) :])
        clients[path].call("close")
        assert clients[path].read(path) == data
