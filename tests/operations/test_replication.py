"""Replicas follow the operator's wishes, with real DataNodes."""

import random
import re

from support.waiting import wait_until

QUICK = {"dfs.heartbeat.interval": "100ms", "dfs.namenode.heartbeat.recheck-interval": 200, "dfs.blocksize": "1m"}
DATA = random.Random(1).randbytes(2_500_000)


def put_files(cluster):
    cluster.fs("-put", "-", "/large", stdin=DATA)
    cluster.fs("-put", "-", "/small", stdin=DATA[:100])


def replica_counts(cluster):
    return set(re.findall(r"Live_repl=(\d+)", cluster.hdfs("fsck", "/", "-files", "-blocks", check=False).out))


def assert_whole(cluster):
    assert cluster.fs("-cat", "/large", "/small").data == DATA + DATA[:100]


def test_setrep_adds_and_removes_replicas(make_cluster):
    cluster = make_cluster(3, QUICK | {"dfs.replication": 1})
    put_files(cluster)
    for replication in ("3", "2"):
        cluster.fs("-setrep", replication, "/")
        wait_until(lambda wanted={replication}: replica_counts(cluster) == wanted, f"{replication} replicas of each")
    cluster.datanodes[0].kill()
    assert_whole(cluster)


def test_data_outlives_all_its_first_datanodes(make_cluster):
    cluster = make_cluster(2, QUICK)
    put_files(cluster)
    for _ in range(2):
        next(node for node in cluster.datanodes if node.running).kill()
        wait_until(lambda: replica_counts(cluster) == {"1"}, "the DataNode to be declared dead")
        cluster.add_datanode()
        wait_until(lambda: replica_counts(cluster) == {"2"}, "new replicas")
    assert_whole(cluster)


def test_a_decommissioned_datanode_can_be_switched_off(make_cluster, tmp_path):
    excluded = tmp_path / "exclude"
    excluded.touch()
    cluster = make_cluster(1, QUICK | {"dfs.hosts.exclude": excluded})
    put_files(cluster)
    cluster.add_datanode()
    excluded.write_text(f"localhost:{cluster.datanodes[0].port}\n")
    cluster.hdfs("dfsadmin", "-refreshNodes")
    cluster.namenode.kill()
    cluster.namenode.start()
    wait_until(lambda: ": Decommissioned" in cluster.hdfs("dfsadmin", "-report").out, "decommissioning")
    cluster.datanodes[0].kill()
    assert_whole(cluster)


def test_the_balancer_fills_a_new_datanode(make_cluster):
    cluster = make_cluster(1, QUICK)
    for number in range(4):
        cluster.fs("-put", "-", f"/{number}", stdin=DATA)
    cluster.add_datanode()
    cluster.hdfs("balancer", "-threshold", "0.0005")

    def block_counts():
        return [int(count) for count in re.findall(r"Num of Blocks: (\d+)", cluster.hdfs("dfsadmin", "-report").out)]

    wait_until(lambda: sum(block_counts()) == 12, "the moved replicas to go")
    assert min(block_counts()) >= 4
    assert cluster.fs("-cat", "/?").data == 4 * DATA
