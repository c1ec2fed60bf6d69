"""The operator's tools. tests/operations has what the cluster does at their request."""

import re

import pytest

from support.waiting import wait_until

QUICK_DEATH = {"dfs.heartbeat.interval": "100ms", "dfs.namenode.heartbeat.recheck-interval": 300}


def fsck(cluster, *arguments):
    return cluster.hdfs("fsck", *arguments, check=False)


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


def test_only_a_superuser_fetches_a_backup_and_nobody_else_can_read_it(cluster, tmp_path):
    assert cluster.hdfs("dfsadmin", "-fetchImage", tmp_path / "refused", user="ann", check=False).status == 255
    assert not list(tmp_path.glob("refused/*"))
    printed = cluster.hdfs("dfsadmin", "-fetchImage", tmp_path / "backups").out
    (backup,) = (tmp_path / "backups").iterdir()
    assert printed == f"{backup}\n"
    assert backup.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("threshold", ["0", "101", "nan", "ten", ""])
def test_the_balancer_refuses_a_threshold_that_is_no_percentage(cluster, threshold):
    refused = cluster.hdfs("balancer", "-threshold", threshold, check=False)
    assert (refused.status, refused.out) == (255, "")
