"""Mounting and unmounting as a user does."""

import errno
import os

import pytest

from support.mount import SENGI_FUSE, fails_with, mount_entry, unmount
from support.ports import free_port
from support.site import Site


@pytest.fixture
def point(tmp_path):
    path = tmp_path / "point"
    path.mkdir()
    yield path
    unmount(path)


def test_it_returns_when_the_mount_serves(cluster, point):
    assert cluster.run("sengi-fuse", point.name, cwd=point.parent).err == ""
    (point / "f").write_text("served")
    source, _, kind, options = mount_entry(point)
    assert (source, kind) == (f"{cluster.uri}/", "fuse.sengi-fuse")
    assert {"nosuid", "nodev"} <= set(options.split(",")) and "allow_other" not in options
    cluster.run("fusermount3", "-u", point)
    assert (os.listdir(point), cluster.fs("-cat", "/f").out) == ([], "served")
    (log,) = (cluster.folder / "share/sengi/logs").glob("*-fuse.log")
    assert f"Serving {cluster.uri}/ on {point}" in log.read_text()


def test_a_uri_names_the_cluster_and_the_directory(cluster, tmp_path, point):
    cluster.fs("-mkdir", "-p", "/a,b/c")
    Site(tmp_path / "elsewhere").run("sengi-fuse", f"{cluster.uri}/a,b", point, "-o", "ro", "-s")
    assert os.listdir(point) == ["c"]
    with fails_with(errno.EROFS):
        (point / "f").touch()


def test_the_foreground_process_ends_with_the_mount(cluster, mount):
    cluster.run("fusermount3", "-u", mount.path)
    assert mount.process.wait(30) == 0


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can mount from a table of its own")
def test_an_fstab_line(cluster, tmp_path, point):
    table = tmp_path / "fstab"
    # The type fuse.sengi-fuse would need the program in a system folder. This form names it, for the same helper.
    table.write_text(
        f"{SENGI_FUSE}#hdfs:/// {point} fuse defaults,_netdev,nofail,noatime,conf={cluster.conf_dir} 0 0\n"
    )
    cluster.run("mount", "--fstab", table, point, env={"HADOOP_CONF_DIR": ""})
    (point / "d").mkdir()
    assert {"nosuid", "nodev", "noatime"} <= set(mount_entry(point)[3].split(","))
    cluster.run("umount", point)
    cluster.fs("-test", "-d", "/d")


def test_errors_name_their_cause(cluster, point):
    cluster.fs("-touchz", "/file")
    for arguments, words in [
        ((), "give a mount point"),
        ((point / "missing",), "missing: No such file or directory"),
        (("/absent", point), "/absent: No such file or directory"),
        (("/file", point), "/file is not a directory"),
        (("file:///", point), "is not in a cluster"),
        ((f"hdfs://127.0.0.1:{free_port()}", point), "Cannot connect to the NameNode"),
        (("-o", "nonsense", point), "nonsense"),
        (("-o", "timeout=0", point), "timeout must be"),
        (("-o", "conf=/absent", point), "conf=/absent is not a directory"),
        (("-D", "sengi.fuse.copy.limit=big", point), "sengi.fuse.copy.limit"),
    ]:
        outcome = cluster.run(SENGI_FUSE, *arguments, check=False)
        assert (outcome.status, words in outcome.err, mount_entry(point)) == (1, True, None), outcome.err
    assert cluster.run(SENGI_FUSE, "--help").out.startswith("Usage: sengi-fuse")
