"""What had closed is whole after the daemons are killed."""

import random
import threading

BLOCK = 1 << 20
SIZES = [0, 1, 511, 512, 4096, 65_536, 70_000, BLOCK, 3 * BLOCK + 17]


def tree_of(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_closed_files_survive_the_kill_of_every_daemon(make_cluster, tmp_path):
    cluster = make_cluster(3, {"dfs.blocksize": BLOCK})
    noise = random.Random(1)
    written = {}
    cluster.fs("-mkdir", "/files")
    for round_number in range(3):
        batch = tmp_path / f"batch{round_number}"
        batch.mkdir()
        for size in SIZES:
            (batch / f"{round_number}-{size}").write_bytes(noise.randbytes(size))
        cluster.fs("-put", *batch.iterdir(), "/files")
        cluster.kill()
        written |= tree_of(batch)

        cluster.start()
        cluster.fs("-get", "/files", tmp_path / f"copy{round_number}")
        assert tree_of(tmp_path / f"copy{round_number}") == written


def test_a_kill_in_the_middle_of_writes_keeps_each_file_whose_put_returned(cluster, tmp_path):
    closed = {}
    enough = threading.Event()
    killed = threading.Event()

    def write(writer):
        noise = random.Random(writer)
        while not killed.is_set():
            name, data = f"{writer}-{noise.getrandbits(64)}", noise.randbytes(noise.choice(SIZES))
            if cluster.fs("-put", "-", f"/{name}", stdin=data, check=False).status == 0:
                closed[name] = data
            if len(closed) >= 40:
                enough.set()

    writers = [threading.Thread(target=write, args=[number]) for number in range(4)]
    for writer in writers:
        writer.start()
    reached = enough.wait(60)
    killed.set()
    cluster.kill()
    cluster.start()
    for writer in writers:
        writer.join()
    assert reached

    (tmp_path / "copy").mkdir()
    cluster.fs("-get", *(f"/{name}" for name in closed), tmp_path / "copy")
    assert tree_of(tmp_path / "copy") == closed


def test_each_replica_alone_holds_the_whole_file(make_cluster):
    cluster = make_cluster(3, {"dfs.blocksize": BLOCK})
    data = random.Random(2).randbytes(2 * BLOCK + 1000)
    cluster.fs("-put", "-", "/file", stdin=data)
    for node in cluster.datanodes:
        cluster.kill()
        cluster.namenode.start()
        node.start()
        assert cluster.fs("-cat", "/file").data == data
