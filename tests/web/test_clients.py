"""Other projects' WebHDFS clients."""

import filecmp
import random

import pytest

pytestmark = pytest.mark.interop
ODD_NAME = "a+b %41=é"


def test_hdfscli(web):
    import hdfs

    client = hdfs.InsecureClient(web.origin, user="hdfs")
    client.write(f"/d/{ODD_NAME}", (b"%d\n" % number for number in range(1000)))
    client.write(f"/d/{ODD_NAME}", b"end", append=True)
    with client.read(f"/d/{ODD_NAME}", offset=3886) as reader:
        assert reader.read() == b"999\nend"
    client.rename(f"/d/{ODD_NAME}", "/d/f")
    client.set_permission("/d/f", "600")
    client.set_acl("/d/f", "user:bo:r--", clear=False)
    assert "user:bo:r--" in client.acl_status("/d/f")["entries"]
    assert list(client.walk("/d")) == [("/d", [], ["f"])]
    assert client.content("/d")["length"] == 3893
    assert client.checksum("/d/f")["algorithm"] == "MD5-of-0MD5-of-512CRC32C"
    assert client.status("/missing", strict=False) is None
    with pytest.raises(hdfs.HdfsError, match="already exists"):
        client.write("/d/f", b"again")
    with pytest.raises(hdfs.HdfsError, match="non empty"):
        client.delete("/d")
    assert client.delete("/d", recursive=True, skip_trash=False)


def test_fsspec_with_pandas(cluster):
    import fsspec
    import pandas

    frame = pandas.DataFrame({"number": range(600_000), "word": ["é,x"] * 600_000})
    url = f"webhdfs://127.0.0.1:{cluster.http_port}/data/frame.csv"
    frame.to_csv(url, index=False, storage_options={"user": "hdfs"})
    assert pandas.read_csv(url, storage_options={"user": "hdfs"}).equals(frame)
    files = fsspec.filesystem("webhdfs", host="127.0.0.1", port=cluster.http_port, user="hdfs")
    files.mv("/data/frame.csv", f"/data/{ODD_NAME}")
    assert files.ls("/data") == [f"/data/{ODD_NAME}"]
    assert files.cat_file(f"/data/{ODD_NAME}", 0, 11) == b"number,word"


def test_apaches_file_system(cluster, web, tmp_path):
    root = f"webhdfs://127.0.0.1:{cluster.http_port}"
    data = random.Random(1).randbytes(3_000_000)
    (tmp_path / "in").write_bytes(data)
    cluster.apache("fs", "-Ddfs.blocksize=1m", "-put", "-p", tmp_path / "in", f"{root}/a+b=é")
    cluster.apache("fs", "-appendToFile", tmp_path / "in", f"{root}/a+b=é")
    assert web.read("/a+b=é") == data + data
    assert cluster.apache("fs", "-tail", f"{root}/a+b=é").data == data[-1024:]
    checksums = cluster.apache("fs", "-checksum", f"{root}/a+b=é", "/a+b=é").lines
    assert checksums[0].split()[1:] == checksums[1].split()[1:]
    cluster.apache("fs", "-truncate", "-w", len(data), f"{root}/a+b=é")
    cluster.apache("fs", "-get", f"{root}/*", tmp_path / "out")
    assert filecmp.cmp(tmp_path / "in", tmp_path / "out", shallow=False)
    cluster.apache("fs", "-rm", f"{root}/a+b=é")
    assert web.names("/") == ["user"]
