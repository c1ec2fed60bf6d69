"""Clients that implement the wire protocol themselves: Go's, Rust's (through its Python binding) and snakebite."""

import random
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.interop

BLOCK = 1 << 20
DATA = random.Random(1).randbytes(3 * BLOCK + 1234)


@pytest.mark.parametrize("datanodes", [1, 3])
def test_go(make_cluster, datanodes):
    cluster = make_cluster(datanodes)
    assert (
        cluster.run("go", "run", ".", f"127.0.0.1:{cluster.port}", cwd=Path(__file__).parent / "go").out == "passed\n"
    )


@pytest.mark.parametrize("datanodes", [1, 3])
def test_hdfs_native(make_cluster, datanodes):
    cluster = make_cluster(datanodes)
    assert cluster.run(sys.executable, Path(__file__).with_name("hdfs_native_check.py"), cluster.uri).out == "passed\n"


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # From its generated protobuf code.
def test_snakebite(cluster):
    from snakebite import errors
    from snakebite.client import Client

    def succeeds(results):
        return [result["result"] for result in results] == [True]

    client = Client("127.0.0.1", cluster.port, use_trash=False)
    assert succeeds(client.mkdir(["/snake/folder"], create_parent=True))
    # It cannot write data, only make an empty file.
    cluster.apache("fs", f"-Ddfs.blocksize={BLOCK}", "-put", "-", "/snake/file", stdin=DATA)
    assert succeeds(client.touchz(["/snake/folder/empty"]))
    assert b"".join(next(client.cat(["/snake/file"]))) == DATA
    assert [entry["path"] for entry in client.ls(["/snake"], recurse=True)] == [
        "/snake/file",
        "/snake/folder",
        "/snake/folder/empty",
    ]
    assert next(client.count(["/snake"]))["length"] == len(DATA)
    assert client.df()["capacity"] > 0

    assert succeeds(client.rename(["/snake/file"], "/snake/renamed"))
    client.rename2("/snake/renamed", "/snake/moved")
    assert succeeds(client.chmod(["/snake/moved"], 0o600))
    assert succeeds(client.chown(["/snake/moved"], "daemon:bin"))
    assert succeeds(client.setrep(["/snake/moved"], 2))
    status = client.stat(["/snake/moved"])
    assert [status[key] for key in ("permission", "owner", "group", "block_replication")] == [0o600, "daemon", "bin", 2]

    with pytest.raises(errors.FileNotFoundException):
        list(client.ls(["/snake/file"]))
    assert succeeds(client.mkdir(["/snake/other"]))
    with pytest.raises(errors.FileAlreadyExistsException):
        client.rename2("/snake/other", "/snake/folder", overwriteDest=True)
    with pytest.raises(errors.RequestError, match="AccessControlException"):
        list(Client("127.0.0.1", cluster.port, effective_user="nobody").touchz(["/snake/denied"]))
    assert succeeds(client.delete(["/snake"], recurse=True))
    assert not client.test("/snake", exists=True)
