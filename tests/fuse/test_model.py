"""Random writes, truncates and reads, against a byte array. $SENGI_SEED chooses another run."""

import os
import random

import pytest

STEPS = 100_000
MOST_BYTES = 200_000


@pytest.fixture
def cluster(make_cluster):
    """With small blocks, so that appends and truncates cross their borders."""
    return make_cluster(1, {"dfs.namenode.fs-limits.min-block-size": 0, "dfs.blocksize": "64k"})


def test_a_file_behaves_like_an_array(cluster, mount, stored):
    path = mount / "f"
    seed = int(os.environ.get("SENGI_SEED", "1"))
    noise = random.Random(seed)
    bytes_to_write = noise.randbytes(1 << 20)
    model = bytearray()
    path.touch()
    inode = path.stat().st_ino
    # O_DIRECT reads come from the mount every time, and not from the kernel's cache.
    flags = {
        "both": os.O_RDWR,
        "write": os.O_WRONLY,
        "append": os.O_WRONLY | os.O_APPEND,
        "direct": os.O_RDONLY | os.O_DIRECT,
    }
    files = {kind: os.open(path, flags[kind]) for kind in flags}

    def resize(length):
        model[length:] = b""
        model.extend(bytes(length - len(model)))

    def size():
        return noise.choice([1, 512, 4096, noise.randrange(1, 300), noise.randrange(1, 20_000)])

    def write(kind, offset):
        start = noise.randrange(len(bytes_to_write) // 2)
        data = bytes_to_write[start : start + size()]
        assert os.pwrite(files[kind], data, offset) == len(data)
        resize(max(len(model), offset))
        model[offset : offset + len(data)] = data

    def write_anywhere():
        write(noise.choice(["both", "write"]), noise.randrange(min(len(model), MOST_BYTES) + 5000))

    def append():
        write(noise.choice(["both", "write", "append"]), len(model))

    def read():
        offset, count = noise.randrange(len(model) + 10), size()
        assert os.pread(files[noise.choice(["both", "direct"])], count, offset) == model[offset : offset + count]

    def truncate():
        length = noise.choice([noise.randrange(MOST_BYTES)] * 20 + [len(model), 65536, 0])
        os.truncate(path if noise.random() < 0.01 else files["both"], length)
        resize(length)

    def stat():
        status = os.stat(noise.choice([path, files["direct"]]))
        assert (status.st_size, status.st_ino) == (len(model), inode)

    def store():
        kind = noise.choice(["both", "write", "append"])
        if noise.random() < 0.5:
            os.fsync(files[kind])
        else:
            os.close(files.pop(kind))
            empties = noise.random() < 0.1
            files[kind] = os.open(path, flags[kind] | (os.O_TRUNC if empties else 0))
            resize(0 if empties else len(model))
        if noise.random() < 0.3:
            assert stored("f") == model

    actions = [write_anywhere, append, read, truncate, stat, store]
    # One random write makes a local copy until the next store, so streaming needs stretches of its own.
    mixed, streaming = [400, 50, 450, 50, 50, 2], [0, 30, 50, 6, 10, 4]
    try:
        for step in range(STEPS):
            (action,) = noise.choices(actions, streaming if step % 2000 < 60 else mixed)
            if step % 2000 == 0:
                action = store
            try:
                action()
            except (AssertionError, OSError) as error:
                error.add_note(f"in {action.__name__}, at step {step} of seed {seed}")
                raise
    finally:
        for descriptor in files.values():
            os.close(descriptor)
    assert stored("f") == model
    assert len(cluster.fs("-ls", "-C", "/").lines) == 1
