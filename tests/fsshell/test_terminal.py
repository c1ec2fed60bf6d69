"""What a person gets beyond Apache's bytes, and what a script is spared."""

import gzip
import os
import pty
import select
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from support.paths import HOME

pytestmark = pytest.mark.usefixtures("here")


def on_terminal(site, *arguments):
    ours, theirs = pty.openpty()
    with subprocess.Popen([HOME / "bin/hadoop", "fs", *arguments], env=site.env, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as screen:
            while piece := screen.read(4096):
                shown += piece
    return shown.decode()


def test_a_hint_appears_on_a_terminal_or_on_request(cluster):
    assert "hint: -mkdir -p" in on_terminal(cluster, "-mkdir", "/a/b")
    assert "hint: -mkdir -p" in cluster.fs("-Dsengi.shell.hints=true", "-mkdir", "/a/b", check=False).err
    assert "hint" not in cluster.fs("-mkdir", "/a/b", check=False).err


def test_a_stopped_cluster_gives_one_message_and_a_hint(make_cluster):
    stopped = make_cluster(start=False)
    assert len(stopped.fs("-ls", "/a", "/b", check=False).err.splitlines()) == 1
    assert "start-dfs.sh" in on_terminal(stopped, "-ls", "/")


def test_the_web_port_gets_a_hint(site):
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as pool:
        shown = pool.submit(on_terminal, site, "-ls", f"hdfs://127.0.0.1:{server.getsockname()[1]}/")
        with server.accept()[0] as connection:
            connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
            assert "hint: that port serves the web" in shown.result()


def test_a_name_cannot_drive_the_terminal(cluster):
    cluster.fs("-touchz", "/a\x1b]0;title\x07")
    assert on_terminal(cluster, "-ls", "-C", "/") == "/a?]0;title?\r\n"
    assert cluster.fs("-ls", "-C", "/").out == "/a\x1b]0;title\x07\n"


def test_a_long_copy_shows_its_progress_on_request(start_fs):
    process = start_fs("-Dsengi.shell.progress=true", "-put", "-", "/file")
    process.stdin.write(bytes(5 << 20))
    process.stdin.flush()
    shown = b""
    while b"4 MB " not in shown:
        assert select.select([process.stderr], [], [], 20)[0]
        shown += process.stderr.read1()
    assert b"B/s" in shown
    assert process.communicate()[1].endswith(b"\r\x1b[K")


def test_a_closed_pipe_ends_quietly(cluster):
    cluster.fs("-put", "-", "/big", stdin=bytes(8 << 20))
    for command in ("-cat /big /big", "-text /big", "-tail -f /big"):
        piped = cluster.run("bash", "-o", "pipefail", "-c", f"hadoop fs {command} | head -c 1", timeout=20)
        assert (piped.data, piped.err) == (b"\0", "")


@pytest.mark.parametrize("command", ["-cat", "-ls"])
def test_a_full_output_is_an_error(site, here, command):
    (here / "file").write_text("data")
    failed = site.run("bash", "-c", f"hadoop fs -fs local {command} file >/dev/full", check=False)
    assert (failed.status, failed.err.count("No space left")) == (1, 1)


def test_text_reads_zstd_and_names_a_damaged_file(site, here):
    (here / "good.zst").write_bytes(bytes.fromhex("28b52ffd0058310000") + b"alpha\n")
    (here / "cut.gz").write_bytes(gzip.compress(b"")[:-1])
    (here / "story").write_text("SEQUEL\n")
    shown = site.fs("-fs", "local", "-text", "cut.gz", "good.zst", "story", check=False)
    assert (shown.status, shown.out) == (1, "alpha\nSEQUEL\n")
    assert shown.err == "text: `cut.gz': Not valid .gz data: it ends too soon\n"


def test_snapshots_are_refused_by_name(site):
    refused = site.fs("-createSnapshot", "/", check=False)
    assert (refused.status, refused.err) == (1, "createSnapshot: Sengi does not support snapshots\n")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("hdfs dfsa", ["dfsadmin"]),
        ("hadoop fs -copy", ["-copyFromLocal", "-copyToLocal"]),
        ("hdfs dfs -rm -s", ["-safely", "-skipTrash"]),
        ("hadoop fs -cat /data/", ["/data/logs/", "/data/two words"]),
        ("hadoop fs -D a=b -cat /data/two\\ w", ["/data/two words"]),
        ("hadoop fs -ls hdfs:///da", ["///data/"]),
        ("hadoop fs -put ", ["local.txt"]),
        ("hadoop fs -put local.txt /d", ["/data/"]),
        ("hadoop fs -get /data l", ["local.txt"]),
    ],
)
def test_bash_completion(cluster, here, line, expected):
    (here / "local.txt").touch()
    cluster.fs("-mkdir", "-p", "/data/logs")
    cluster.fs("-touchz", "/data/two words")
    script = 'source "$0"; COMP_LINE=$1 COMP_POINT=${#1}; _sengi_complete; printf "%s\\n" "${COMPREPLY[@]}"'
    assert cluster.run("bash", "-c", script, HOME / "share/bash-completion/completions/hdfs", line).lines == expected
