"""The commands of docs/moving-in.md, as printed."""

import random
import re

import pytest

from support.paths import ROOT

SETTINGS, COPY_IN, DESCRIBE, COMPARE, COPY_OUT, DISTCP = re.findall(
    r"```sh\n(.*?)```", (ROOT / "docs/moving-in.md").read_text(), re.DOTALL
)
FILL = """
    hadoop fs -mkdir -p '/data/two words/é' /data/empty
    hadoop fs -D dfs.blocksize=1m -put - '/data/two words/\\[large]'
    echo small | hadoop fs -put - /data/small
    hadoop fs -touchz /data/zero /data/é /data/Z
    hadoop fs -chown -R ann:staff '/data/two words'
    hadoop fs -chmod 1750 /data/empty
    hadoop fs -setfacl -m user:bo:rwx,default:group:ops:r-x '/data/two words'
    hadoop fs -setfattr -n user.b -v 0x00ff /data/small
    hadoop fs -setfattr -n user.a -v text /data/small
    hadoop fs -touch -t 20200102:030405 /data/small /data/empty
"""


@pytest.fixture(params=["make_cluster", pytest.param("make_apache_cluster", marks=pytest.mark.interop)])
def old(request):
    made = request.getfixturevalue(request.param)()
    made.run("bash", "-ec", FILL, stdin=random.Random(1).randbytes(3_000_000))
    return made


def play(old, new, script, **options):
    return new.run("bash", "-ec", DESCRIBE + script, env={"OLD": old.uri, "NEW": new.uri}, cwd=new.folder, **options)


def test_there_and_back(old, cluster):
    play(old, cluster, COPY_IN + COMPARE)
    original = (cluster.folder / "old.txt").read_text()
    assert original.count("COMPOSITE-CRC32C") >= 2
    old.fs("-rm", "-r", "-skipTrash", "/data")
    play(old, cluster, COPY_OUT + COMPARE)
    assert (cluster.folder / "old.txt").read_text() == original


def test_the_comparison_notices_each_kind_of_difference(make_cluster):
    old, new = make_cluster(), make_cluster()
    old.run("bash", "-ec", FILL, stdin="large")
    same_but_for_bytes = (
        "echo SMALL | hadoop fs -put -f - /data/small; hadoop fs -touch -t 20200102:030405 /data/small; "
        "hadoop fs -setfattr -n user.b -v 0x00ff /data/small; hadoop fs -setfattr -n user.a -v text /data/small"
    )
    for change, sign in [
        ("hadoop fs -chown bo /data/small", "> # owner: bo"),
        ("hadoop fs -chmod 600 /data/small", "> other::---"),
        ("hadoop fs -touch -t 20210101:000000 /data/small", "> small "),
        (same_but_for_bytes, "> /data/small\tCOMPOSITE"),
    ]:
        compared = play(old, new, f"{COPY_IN}{change}\n{COMPARE}", check=False)
        assert compared.status == 1
        assert sign in compared.out


@pytest.mark.interop
def test_distcp(make_apache_cluster, cluster):
    apache = make_apache_cluster()
    apache.run("bash", "-ec", FILL, stdin=random.Random(1).randbytes(3_000_000))
    play(apache, cluster, DISTCP + COMPARE)
