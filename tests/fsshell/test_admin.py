"""fsck, the balancer, decommissioning and the backup of the namespace."""

import random
import re

import pytest

from support.waiting import wait_until

QUICK_DEATH = {"dfs.heartbeat.interval": "100ms", "dfs.namenode.heartbeat.recheck-interval": 300}


def fsck(cluster, *arguments):
    return cluster.hdfs("fsck", *arguments, check=False)


def blocks_by_node(cluster):
    return [int(count) for count in re.findall(r"Num of Blocks: (\d+)", cluster.hdfs("dfsadmin", "-report").out)]


def test_fsck_finds_lists_and_deletes_only_what_is_lost(make_cluster):
    cluster = make_cluster(1, QUICK_DEATH)
    cluster.fs("-put", "-", "/data/lost", stdin="gone")
    cluster.datanodes[0].kill()
    wait_until(lambda: fsck(cluster, "/").status == 1, "the block to go missing")
    refused = fsck(cluster, "/", "-delete")
    assert (refused.status, refused.err) == (255, "fsck: -delete is refused while no DataNode is live\n")
    cluster.add_datanode()
    cluster.fs("-put", "-", "/data/kept", stdin="here")

    report = fsck(cluster, "/")
    assert "/data/lost: MISSING 1 blocks of total size 4 B." in report.lines
    assert {"Status: CORRUPT", "  CORRUPT FILES:\t1", " Missing blocks:\t\t1"} <= set(report.lines)
    assert report.lines[-1] == "The filesystem under path '/' is CORRUPT"
    listed = fsck(cluster, "/", "-list-corruptfileblocks")
    assert listed.status == 255
    assert re.fullmatch(r"blk_\d+\t/data/lost", listed.lines[1])
    assert fsck(cluster, "/data/kept").status == 0

    assert fsck(cluster, "/", "-delete").status == 1
    assert cluster.fs("-ls", "-C", "/data").lines == ["/data/kept"]
    assert fsck(cluster, "/").status == 0


def test_fsck_shows_locations_and_open_files(cluster, start_fs):
    cluster.fs("-put", "-", "/closed", stdin="data")
    assert f"[127.0.0.1:{cluster.datanodes[0].port}," in fsck(cluster, "/", "-files", "-blocks", "-locations").out
    start_fs("-put", "-d", "-", "/open")
    wait_until(lambda: "(Files currently being written: 1)" in fsck(cluster, "/").out, "the file to open")
    assert re.search(r"^/open .* OPENFORWRITE", fsck(cluster, "/", "-openforwrite").out, re.MULTILINE)
    assert cluster.hdfs("dfsadmin", "-listOpenFiles").lines[1].endswith(" /open")


@pytest.mark.parametrize("arguments", [["/missing"], ["/", "-move"], ["/", "/"]])
def test_fsck_refuses(cluster, arguments):
    refused = fsck(cluster, *arguments)
    assert (refused.status, refused.out) == (255, "")


def test_the_balancer_fills_a_new_datanode(make_cluster):
    cluster = make_cluster(1, QUICK_DEATH | {"dfs.namenode.heartbeat.recheck-interval": 30_000})
    data = random.Random(1).randbytes(16 << 20)
    cluster.fs("-Ddfs.blocksize=1m", "-put", "-", "/file", stdin=data)
    cluster.add_datanode()

    def report():
        return cluster.hdfs("dfsadmin", "-report").out

    wait_until(lambda: int(re.search(r"DFS Used: (\d+)", report())[1]) >= len(data), "the use to be reported")
    capacity = int(re.findall(r"Configured Capacity: (\d+)", report())[-1])
    assert cluster.hdfs("balancer").lines == ["The cluster is balanced. Exiting..."]
    balanced = cluster.hdfs("balancer", "-threshold", f"{100 * (2 << 20) / capacity:.12f}", timeout=60)
    assert balanced.lines[-1] == "The cluster is balanced. Exiting..."
    wait_until(lambda: sum(blocks_by_node(cluster)) == 16, "the old replicas to go")
    assert min(blocks_by_node(cluster)) >= 5
    assert cluster.fs("-cat", "/file").data == data


def test_a_decommissioned_datanode_may_leave(make_cluster, tmp_path):
    excluded = tmp_path / "excluded"
    excluded.touch()
    cluster = make_cluster(1, {"dfs.hosts.exclude": excluded, "dfs.heartbeat.interval": "100ms"})
    cluster.fs("-put", "-", "/file", stdin="data")
    cluster.add_datanode()
    excluded.write_text(f"127.0.0.1:{cluster.datanodes[0].port}\n")
    cluster.hdfs("dfsadmin", "-refreshNodes")
    wait_until(lambda: "Status : Decommissioned" in cluster.hdfs("dfsadmin", "-report").out, "the decommission")
    cluster.datanodes[0].kill()
    assert cluster.fs("-cat", "/file").out == "data"


def test_a_fetched_backup_replaces_a_lost_namenode_folder(cluster, tmp_path):
    cluster.fs("-put", "-", "/data/file", stdin="data")
    assert cluster.hdfs("dfsadmin", "-fetchImage", tmp_path / "refused", user="ann", check=False).status == 255
    assert not list(tmp_path.glob("refused/*"))
    cluster.hdfs("dfsadmin", "-fetchImage", tmp_path / "backups")
    (backup,) = (tmp_path / "backups").iterdir()
    assert backup.stat().st_mode & 0o077 == 0
    cluster.stop()
    cluster.namenode.data_dir.rename(tmp_path / "lost")
    cluster.hdfs("namenode", "-restore", backup, timeout=60)
    cluster.start()
    assert cluster.fs("-cat", "/data/file").out == "data"
