"""Clients that implement the wire protocol themselves: Go's, Rust's (through its Python binding) and snakebite."""

import random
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
def test_hdfs_native(make_cluster, monkeypatch, datanodes):
    from hdfs_native import AclEntry, Client, WriteOptions

    cluster = make_cluster(datanodes)
    monkeypatch.setenv("HADOOP_CONF_DIR", str(cluster.conf_dir))
    client = Client(cluster.uri)
    client.mkdirs("/rust/many", create_parent=True)
    with client.create("/rust/file", WriteOptions(block_size=BLOCK, replication=3)) as writer:
        writer.write(DATA[: 2 * BLOCK + 500])
    with client.append("/rust/file") as writer:
        writer.write(DATA[2 * BLOCK + 500 :])
    with client.read("/rust/file") as reader:
        assert reader.read() == DATA
        assert reader.read_range(BLOCK - 300, 1000) == DATA[BLOCK - 300 : BLOCK + 700]

    for number in range(1100):
        client.mkdirs(f"/rust/many/{number}")
    assert len(list(client.list_status("/rust/many"))) == 1100
    assert client.get_content_summary("/rust").length == len(DATA)

    client.rename("/rust/file", "/rust/moved")
    client.set_permission("/rust/moved", 0o600)
    client.set_owner("/rust/moved", "daemon", "bin")
    client.set_times("/rust/moved", 2000, 1000)
    status = client.get_file_info("/rust/moved")
    assert (status.permission, status.owner, status.group, status.modification_time) == (0o600, "daemon", "bin", 2000)
    client.modify_acl_entries("/rust/moved", [AclEntry("user", "access", "r--", "bin")])
    assert "bin" in [entry.name for entry in client.get_acl_status("/rust/moved").entries]

    with pytest.raises(FileNotFoundError):
        client.get_file_info("/rust/file")
    with pytest.raises(FileExistsError):
        client.create("/rust/moved")
    with pytest.raises(Exception, match="PathIsNotEmptyDirectoryException"):
        client.delete("/rust")
    monkeypatch.setenv("HADOOP_USER_NAME", "nobody")
    with pytest.raises(Exception, match="AccessControlException"):
        Client(cluster.uri).read("/rust/moved")
    assert client.delete("/rust", recursive=True)
    assert list(client.list_status("/")) == []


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
    assert succeeds(client.rename2("/snake/renamed", "/snake/moved"))
    assert succeeds(client.chmod(["/snake/moved"], 0o600))
    assert succeeds(client.chown(["/snake/moved"], "daemon:bin"))
    assert succeeds(client.setrep(["/snake/moved"], 2))
    status = client.stat(["/snake/moved"])
    assert [status[key] for key in ("permission", "owner", "group", "block_replication")] == [0o600, "daemon", "bin", 2]

    with pytest.raises(errors.FileNotFoundException):
        list(client.ls(["/snake/file"]))
    assert succeeds(client.mkdir(["/snake/other"]))
    with pytest.raises(errors.FileAlreadyExistsException):
        list(client.rename2("/snake/other", "/snake/folder", overwriteDest=True))
    with pytest.raises(errors.RequestError, match="AccessControlException"):
        list(Client("127.0.0.1", cluster.port, effective_user="nobody").touchz(["/snake/denied"]))
    assert succeeds(client.delete(["/snake"], recurse=True))
    assert not client.test("/snake", exists=True)
