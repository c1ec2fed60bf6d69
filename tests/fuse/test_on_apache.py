"""The mount of an Apache cluster."""

import errno
import os

import pytest

from support.mount import fails_with

pytestmark = pytest.mark.interop


def test_each_kind_of_write(apache_cluster, make_mount):
    apache_cluster.fs("-mkdir", "/mounted")
    mount = make_mount(apache_cluster, "/mounted")
    script = """
        mkdir -p d/e; seq 100000 > d/f; echo end >> d/f; chmod 640 d/f
        printf X | dd of=d/f conv=notrunc status=none
        sed -i 2d d/f; truncate -s 8 d/f; touch -d @5 d/f
        exec 3< d/f; cp -a d c; rm -r d; cat <&3; stat -c '%a %Y' c/f; ls c
    """
    assert apache_cluster.run("bash", "-ec", script, cwd=mount.path).out == "X\n3\n4\n5\n640 5\ne\nf\n"
    os.setxattr(mount / "c/f", "user.a", b"1")
    apache_cluster.fs("-setfacl", "-m", "user:bin:r--", "/mounted/c/f")
    with (mount / "c/f").open("r+b") as file:
        file.write(b"Y")
    assert apache_cluster.fs("-cat", "/mounted/c/f").out == "Y\n3\n4\n5\n"
    assert os.getxattr(mount / "c/f", "user.a") == b"1"
    assert "user:bin:r--" in apache_cluster.fs("-getfacl", "/mounted/c/f").lines
    for number, call in [
        (errno.ENOTEMPTY, (mount / "c").rmdir),
        (errno.ENOTSUP, lambda: (mount / "link").symlink_to("c")),
        (errno.ENODATA, lambda: os.removexattr(mount / "c/f", "user.b")),
    ]:
        with fails_with(number):
            call()
