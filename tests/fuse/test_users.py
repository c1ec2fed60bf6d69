"""The mount for users who are not the cluster's superuser."""

import errno
import os

import pytest

from support.mount import fails_with


@pytest.fixture
def plain_mount(cluster, make_mount):
    """Of /home, which belongs to the mount's user."""
    cluster.fs("-mkdir", "/home")
    cluster.fs("-chown", "plain", "/home")
    cluster.env["HADOOP_USER_NAME"] = "plain"
    mount = make_mount(cluster, "/home")
    del cluster.env["HADOOP_USER_NAME"]
    return mount


def test_the_cluster_decides_who_may_do_what(cluster, plain_mount):
    cluster.fs("-mkdir", "/home/closed")
    cluster.fs("-touchz", "/home/secret", "/home/public")
    cluster.fs("-chmod", "700", "/home/closed", "/home/secret")
    assert plain_mount.path.stat().st_uid == os.geteuid()
    assert os.access(plain_mount / "public", os.R_OK)
    assert not os.access(plain_mount / "public", os.W_OK)
    for number, call in [
        (errno.EACCES, (plain_mount / "secret").read_bytes),
        (errno.EACCES, lambda: (plain_mount / "public").open("ab")),
        (errno.EACCES, lambda: os.truncate(plain_mount / "public", 0)),
        (errno.EACCES, lambda: os.listdir(plain_mount / "closed")),
        (errno.EACCES, (plain_mount / "closed/f").touch),
        (errno.EPERM, lambda: (plain_mount / "public").chmod(0o777)),
        (errno.EPERM, lambda: os.chown(plain_mount.path, 1, -1)),
    ]:
        with fails_with(number):
            call()


def test_a_random_write_is_refused_if_the_owner_cannot_be_kept(cluster, plain_mount):
    cluster.fs("-put", "-", "/home/f", stdin="theirs")
    cluster.fs("-chmod", "666", "/home/f")
    with (plain_mount / "f").open("r+b", buffering=0) as file:
        with fails_with(errno.EPERM):
            file.write(b"mine")
        os.pwrite(file.fileno(), b" and mine", 6)
    assert cluster.fs("-cat", "/home/f").out == "theirs and mine"


def test_a_descriptor_keeps_its_rights_whatever_the_mode(cluster, plain_mount):
    descriptor = os.open(plain_mount / "f", os.O_RDWR | os.O_CREAT, 0o444)
    with os.fdopen(descriptor, "wb", buffering=0) as file:
        file.write(b"one")
        os.close(os.dup(descriptor))
        file.write(b" two three")
        os.pwrite(descriptor, b"O", 0)
        os.fsync(descriptor)
        file.truncate(7)
    os.utime(plain_mount / "f", (5, 5))
    assert cluster.fs("-stat", "%a %Y", "/home/f").out + cluster.fs("-cat", "/home/f").out == "444 5000\nOne two"
    with fails_with(errno.EACCES):
        (plain_mount / "f").open("ab")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as a second user")
def test_other_users_are_kept_out_or_act_as_themselves(cluster, make_mount):
    def as_daemon(mount, script):
        command = ("setpriv", "--reuid=daemon", "--regid=daemon", "--clear-groups", "sh", "-c", script)
        return cluster.run(*command, cwd=mount.path, check=False)

    private, shared = make_mount(cluster), make_mount(cluster, "-o", "allow_other")
    assert "Permission denied" in as_daemon(private, "ls").err
    (shared / "open").mkdir()
    (shared / "open").chmod(0o1777)
    (shared / "closed").mkdir(0o700)
    (shared / "closed/f").write_text("secret")
    (shared / "open/roots").touch()
    assert as_daemon(shared, "echo mine > open/f && stat -c %U open/f").out == "daemon\n"
    assert cluster.fs("-stat", "%u", "/open/f").out == "daemon\n"
    for script in ("cat closed/f", "stat closed/f", "ls closed", "rm -f open/roots", "echo >> open/roots"):
        assert (shared / "closed/f").read_text() == "secret"  # Fills the kernel's caches.
        assert "Permission denied" in as_daemon(shared, script).err
