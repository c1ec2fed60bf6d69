"""Apache's Java client, in the versions that applications carry."""

import random
import subprocess
from pathlib import Path

import pytest

from support.java import JavaProgram, client_jars, server_jars

SOURCES = Path(__file__).parent / "java"


@pytest.mark.parametrize(
    ("version", "datanodes"),
    [
        ("3.4.2", 1),  # Replication 3 on one node, where Apache HDFS fails the append.
        ("3.4.2", 3),
        pytest.param("2.10.2", 3, marks=pytest.mark.interop),
        pytest.param("3.5.0", 3, marks=pytest.mark.interop),
    ],
)
def test_the_client_writes_reads_and_sees_the_right_errors(make_cluster, tmp_path, version, datanodes):
    program = JavaProgram.compile(SOURCES / "client", client_jars(version), tmp_path / "classes")
    assert program.run(make_cluster(datanodes), "ClientCheck").lines == [f"passed with {version}"]


@pytest.mark.parametrize(("datanodes", "length"), [(1, 700), (3, 2_500_000)])
def test_a_writer_killed_after_hflush_loses_nothing(make_cluster, tmp_path, datanodes, length):
    cluster = make_cluster(datanodes, {"dfs.blocksize": 1 << 20})
    program = JavaProgram.compile(SOURCES / "recovery", server_jars(), tmp_path / "classes")
    data = random.Random(length).randbytes(length)
    (tmp_path / "data").write_bytes(data)
    command = program.command(cluster, "LogWriter", tmp_path / "data", "/log")
    with subprocess.Popen(command, env=cluster.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        word = writer.stdout.readline()
        writer.kill()
    assert word == b"flushed\n"

    checkpoint = length * 3 // 5
    stages = program.run(cluster, "LogRecoverer", "/log", checkpoint).lines
    assert stages == ["abandoned closed=false", "recovered closed=true", "resumed closed=true"]
    assert (cluster.folder / "abandoned").read_bytes() == data
    assert (cluster.folder / "recovered").read_bytes() == data
    assert (cluster.folder / "resumed").read_bytes() == data[:checkpoint] + b"resumed"
