"""Directories, attributes and the errno of each refusal."""

import errno
import os
import stat

import pytest

from support.mount import fails_with


@pytest.mark.parametrize("name", [b"a:b", b".snapshot", b".reserved", b"latin\xe9", b"cut\xc3"])
def test_a_name_that_hdfs_cannot_hold(mount, name):
    path = os.path.join(bytes(mount.path), name)
    with fails_with(errno.ENOENT):
        os.stat(path)
    (mount / "f").touch()
    for make in (os.mkdir, lambda path: os.open(path, os.O_CREAT), lambda path: os.rename(mount / "f", path)):
        with fails_with(errno.EINVAL):
            make(path)


def test_refusals(mount):
    (mount / "full/inner").mkdir(parents=True)
    (mount / "empty").mkdir()
    (mount / ("n" * 255)).touch()
    for number, call in [
        (errno.ENAMETOOLONG, (mount / ("n" * 256)).touch),
        (errno.ENOTEMPTY, (mount / "full").rmdir),
        (errno.ENOTEMPTY, lambda: (mount / "empty").rename(mount / "full")),
        (errno.EEXIST, (mount / "full").mkdir),
        (errno.EPERM, lambda: os.link(mount / ("n" * 255), mount / "hard")),
        (errno.EPERM, lambda: os.mkfifo(mount / "pipe")),
    ]:
        with fails_with(number):
            call()
    (mount / "full").rename(mount / "empty")
    assert os.listdir(mount / "empty") == ["inner"]


def test_quotas_and_safe_mode(cluster, mount):
    (mount / "d").mkdir()
    cluster.hdfs("dfsadmin", "-setQuota", 2, "/d")
    cluster.hdfs("dfsadmin", "-setSpaceQuota", 1000, "/d")
    with fails_with(errno.EDQUOT):
        (mount / "d/f").write_bytes(bytes(2000))
    with fails_with(errno.EDQUOT):
        (mount / "d/second").mkdir()
    cluster.hdfs("dfsadmin", "-clrSpaceQuota", "/d")
    (mount / "d/f").write_bytes(b"fits")
    cluster.hdfs("dfsadmin", "-safemode", "enter")
    with fails_with(errno.EROFS):
        (mount / "g").touch()
    assert (mount / "d/f").read_bytes() == b"fits"


def test_a_full_cluster(make_cluster, make_mount):
    mount = make_mount(make_cluster(1, {"dfs.datanode.du.reserved": 1 << 60}))
    with fails_with(errno.ENOSPC):
        (mount / "f").write_bytes(b"x")


def test_attributes_reach_the_cluster(cluster, mount):
    with (mount / "f").open("wb", buffering=0) as file:
        file.write(b"x")
        os.utime(file.fileno(), ns=(1_500_000_000_123_000_000, 1_600_000_000_456_000_000))
        os.fchmod(file.fileno(), 0o4751)
        os.fchown(file.fileno(), 1, 54321)
    assert cluster.fs("-stat", "%a %u %g %Y %X", "/f").out == "751 daemon 54321 1600000000456 1500000000123\n"
    status = (mount / "f").stat()
    assert (stat.filemode(status.st_mode), status.st_uid, status.st_gid) == ("-rwxr-x--x", 1, 54321)
    cluster.fs("-chown", "stranger:strangers", "/f")
    os.chown(mount / "f", 65534, 65534)
    assert cluster.fs("-stat", "%u %g", "/f").out == "stranger strangers\n"


def test_extended_attributes(cluster, mount):
    path = mount / "f"
    path.touch()
    os.setxattr(path, "user.a", b"1", os.XATTR_CREATE)
    os.setxattr(path, "user.empty", b"")
    os.setxattr(path, "user.a", b"2" * 1000, os.XATTR_REPLACE)
    assert {name: os.getxattr(path, name) for name in os.listxattr(path)} == {"user.a": b"2" * 1000, "user.empty": b""}
    assert f'user.a="{"2" * 1000}"' in cluster.fs("-getfattr", "-n", "user.a", "/f").lines
    os.removexattr(path, "user.empty")
    for number, call in [
        (errno.EEXIST, lambda: os.setxattr(path, "user.a", b"", os.XATTR_CREATE)),
        (errno.ENODATA, lambda: os.setxattr(path, "user.b", b"", os.XATTR_REPLACE)),
        (errno.ENODATA, lambda: os.getxattr(path, "user.empty")),
        (errno.ENODATA, lambda: os.removexattr(path, "user.empty")),
        (errno.E2BIG, lambda: os.setxattr(path, "user.big", bytes(20_000))),
        (errno.ENOTSUP, lambda: os.setxattr(path, "other.a", b"")),
    ]:
        with fails_with(number):
            call()


def test_a_listing_of_many_pages_while_it_is_emptied(make_cluster, make_mount):
    mount = make_mount(make_cluster(1, {"dfs.ls.limit": 70}))
    names = {f"{number:03}{'é' * 100}" for number in range(500)}
    for name in names:
        (mount / name).mkdir()
    directory = os.open(mount.path, os.O_RDONLY)
    assert sorted(os.listdir(directory)) == sorted(os.listdir(directory)) == sorted(names)
    os.close(directory)
    for entry in os.scandir(mount.path):
        names.remove(entry.name)
        os.rmdir(entry)
    assert (names, os.listdir(mount.path)) == (set(), [])


def test_a_working_directory_follows_a_rename(cluster, mount):
    script = "mkdir -p a/b; cd a/b; mv ../../a ../../c; echo here > f; ls"
    assert cluster.run("bash", "-ec", script, cwd=mount.path).out == "f\n"
    assert cluster.fs("-cat", "/c/b/f").out == "here\n"
