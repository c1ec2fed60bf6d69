"""Everyday programs on the mount."""

import os
import random
import sqlite3
import stat

import pytest

from support.site import listed_names

GIT = "git -c user.name=Test -c user.email=test@example.com -c init.defaultBranch=main"


@pytest.fixture
def shell(cluster, mount):
    return lambda script: cluster.run("bash", "-euo", "pipefail", "-c", script, cwd=mount.path)


@pytest.fixture
def tree(tmp_path):
    root = tmp_path / "tree"
    (root / "deep/er").mkdir(parents=True)
    noise = random.Random(1)
    for name, size, mode in [("empty", 0, 0o644), ("a b é%41", 9, 0o444), ("deep/er/big", 3 << 20, 0o750)]:
        (root / name).write_bytes(noise.randbytes(size))
        (root / name).chmod(mode)
    with (root / "sparse").open("wb") as sparse:
        for offset in (100_000, 9 << 20):
            sparse.seek(offset)
            sparse.write(b"island")
        sparse.truncate(10 << 20)
    (root / "link").symlink_to("deep/../deep/er/big")
    (root / "dangling").symlink_to("/no/such:place")
    for number, path in enumerate([*root.rglob("*"), root]):
        os.utime(path, (1e9 + number, 1e9 + number), follow_symlinks=False)
        if os.geteuid() == 0:
            os.chown(path, 1 + number, 54321, follow_symlinks=False)
    return root


def describe(root):
    def one(path):
        status = path.lstat()
        body = os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes()
        return stat.filemode(status.st_mode), status.st_uid, status.st_gid, status.st_mtime, hash(body)

    return {str(path.relative_to(root)): one(path) for path in [root, *root.rglob("*")]}


@pytest.mark.parametrize(
    "copy", ["cp -a {} .", "rsync -a {} .", "rsync -a --inplace {} .", "tar -C {}/.. -c tree | tar -xp"]
)
def test_a_copy_keeps_everything(cluster, mount, make_mount, shell, tree, copy):
    assert shell(copy.format(tree)).err == ""
    assert describe(make_mount(cluster) / "tree") == describe(tree)
    assert shell(f"rsync -ain {tree} .").out == ""
    assert shell(f"tar -c tree | tar -d -C {tree}/..").err == ""
    shell("rm -rf tree")
    assert os.listdir(mount.path) == []


def test_the_shell_and_its_friends(cluster, shell):
    shell("""
        echo one > f; echo two >> f; { echo three; /bin/echo four; echo five; } >> f
        sed -i s/two/2/ f
        echo old > g; mv f g
        printf ONE | dd of=g conv=notrunc status=none
        sort -o sorted g; truncate -s 4 sorted
        printf '#!/bin/sh\\necho ran' > run; test ! -x run; chmod +x run; ./run > ran
        cp /bin/echo binary; ./binary mapped >> ran; rm binary run
        mkdir -p a/b; mv a c; touch c/b/new; ln -s ../../g c/b/link; cmp c/b/link g
    """)
    assert cluster.fs("-cat", "/g", "/sorted", "/ran").out == "ONE\n2\nthree\nfour\nfive\n2\nONran\nmapped\n"
    assert listed_names(cluster.fs("-ls", "/")) == ["c", "g", "ran", "sorted"]


def test_df_shows_the_cluster(cluster, shell):
    source, size = shell("df -B1 --output=source,size .").lines[1].split()
    assert source == f"{cluster.uri}/"
    assert 0 <= int(cluster.fs("-df").lines[1].split()[1]) - int(size) < 4096


@pytest.mark.parametrize("backup_copy", ["yes", "no"])  # Whether it writes in place, or renames the old file.
def test_vim(cluster, mount, shell, backup_copy):
    shell("echo a cat > note; chmod 640 note")
    shell(f"vim.tiny -u NONE -Nes -c 'set writebackup backupskip= backupcopy={backup_copy}' -c s/cat/dog/ -c wq note")
    assert cluster.fs("-cat", "/note").out == "a dog\n"
    assert (os.listdir(mount.path), stat.S_IMODE((mount / "note").stat().st_mode)) == (["note"], 0o640)


def test_git(shell):
    outcome = shell(f"""
        {GIT} init -q first; cd first
        seq 50000 > numbers; ln -s numbers link; git add .; {GIT} commit -qm one
        git checkout -qb side; echo side > side; git add .; {GIT} commit -qm two
        git checkout -q main; sed -i 7d numbers; {GIT} commit -qam three; {GIT} merge -q --no-edit side >/dev/null
        git gc -q; git fsck --strict; git status --short
        git clone -q . ../second; git clone -q --no-local . ../third
        diff -r -x .git ../second ../third; git -C ../third fsck --strict; git -C ../third log --format=%s | sort
    """)
    assert outcome.lines == ["Merge branch 'side'", "one", "three", "two"]


@pytest.mark.parametrize("journal", ["delete", "truncate", "wal"])
def test_sqlite(cluster, mount, tmp_path, journal):
    writer = sqlite3.connect(mount / "db")
    assert writer.execute(f"pragma journal_mode={journal}").fetchone() == (journal,)
    writer.execute("create table t(n integer primary key, text)")
    for batch in range(5):
        with writer:
            writer.executemany("insert into t(text) values(?)", [(f"{batch}" * 100,)] * 400)
    with writer:
        writer.execute("delete from t where n % 2")
    assert cluster.run("sqlite3", mount / "db", "select count(*) from t").out == "1000\n"
    writer.execute("vacuum")
    writer.close()
    cluster.fs("-get", "/db", tmp_path / "db")
    assert cluster.run("sqlite3", tmp_path / "db", "pragma integrity_check; select sum(n) from t").lines == [
        "ok",
        "1001000",
    ]
