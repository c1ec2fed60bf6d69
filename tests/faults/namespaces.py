"""Mounts and networks that exist only in namespaces of the test's own, and vanish with it."""

import fcntl
import os
import struct
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from support.commands import Argument, Outcome, run
from support.daemon import Daemon

EXT4_IOC_SHUTDOWN = 0x8004587D
WITHOUT_FLUSHING_THE_LOG = 2


class Namespace:
    """Held by a process that ends when the test's does. `kind` is "mount" or "net"."""

    def __init__(self, kind: str) -> None:
        self._holder = subprocess.Popen(
            ["unshare", f"--{kind}", "sh", "-c", "echo ready; exec cat"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert self._holder.stdout
        if (word := self._holder.stdout.readline()) != b"ready\n":
            pytest.skip(f"no privilege to make a {kind} namespace: {word.decode().strip()}")
        self.pid = self._holder.pid
        self.prefix = ["nsenter", f"--target={self.pid}", f"--{kind}"]

    def run(self, *command: Argument) -> Outcome:
        return run(*self.prefix, *command)

    def run_or_skip(self, *command: Argument) -> None:
        """For the first use of something that the kernel or the container may not offer."""
        if (outcome := run(*self.prefix, *command, check=False)).status != 0:
            pytest.skip(f"this machine cannot {' '.join(map(str, command))}: {outcome.err.strip()}")

    def outside(self, path: Path) -> Path:
        """How the test reaches what is `path` in this mount namespace."""
        return Path(f"/proc/{self.pid}/root{path}")

    def house(self, daemon: Daemon, disk: Path) -> None:
        """Has the daemon run in this mount namespace, with its data one level below `disk`."""
        daemon.prefix = self.prefix
        daemon.settings["dfs.namenode.name.dir" if daemon.name == "namenode" else "dfs.datanode.data.dir"] = (
            disk / "data"
        )

    def close(self) -> None:
        self._holder.communicate()


class LoopDisk:
    """ext4 on an image, which writes nothing back by itself for the length of a test."""

    def __init__(self, mounts: Namespace, folder: Path) -> None:
        self.folder = folder
        self._mounts = mounts
        self._image = folder.with_suffix(".img")
        mounts.run("mkdir", "-p", folder)
        mounts.run("truncate", "--size=1G", self._image)
        mounts.run("mkfs.ext4", "-q", "-E", "lazy_journal_init=1,lazy_itable_init=1", self._image)
        self._mount = ["mount", "-o", "loop,commit=300,noauto_da_alloc,noinit_itable", str(self._image), str(folder)]
        mounts.run_or_skip(*self._mount)

    def cut_power(self) -> None:
        """Drops all that was not synced. Nothing may have a file open on the disk."""
        canary = self._mounts.outside(self.folder / "unsynced")
        canary.write_text("lost")
        self.stop_and_remount()
        assert not canary.exists() or not canary.read_text(), "the staged power cut lost nothing"

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """Each write hangs until the block ends."""
        self._mounts.run_or_skip("fsfreeze", "--freeze", self.folder)
        try:
            yield
        finally:
            self._mounts.run("fsfreeze", "--unfreeze", self.folder)

    def stop_and_remount(self) -> None:
        root = os.open(self._mounts.outside(self.folder), os.O_RDONLY | os.O_DIRECTORY)
        try:
            # The ioctl stops whichever file system it is sent to.
            device = os.fstat(root).st_dev
            backing = Path(f"/sys/dev/block/{os.major(device)}:{os.minor(device)}/loop/backing_file").read_text()
            assert Path(backing.strip()) == self._image, backing
            fcntl.ioctl(root, EXT4_IOC_SHUTDOWN, struct.pack("I", WITHOUT_FLUSHING_THE_LOG))
        finally:
            os.close(root)
        self._mounts.run("umount", self.folder)
        self._mounts.run(*self._mount)


class MemoryDisk:
    """A tmpfs of 256 MiB, which ballast can fill."""

    def __init__(self, mounts: Namespace, folder: Path) -> None:
        self.folder = folder
        self._mounts = mounts
        folder.mkdir(parents=True)
        mounts.run_or_skip("mount", "-t", "tmpfs", "-o", "size=256m", "tmpfs", folder)
        self._ballast = mounts.outside(folder / "ballast")

    def fill(self, leaving: int = 0) -> None:
        # A daemon that writes meanwhile may take the last bytes first.
        with self._ballast.open("ab") as ballast, suppress(OSError):
            volume = os.fstatvfs(ballast.fileno())
            if (size := volume.f_bavail * volume.f_frsize - leaving) > 0:
                os.posix_fallocate(ballast.fileno(), ballast.tell(), size)

    def free(self) -> None:
        self._ballast.unlink()


class Network:
    """A switch in one namespace, where clients run too, with a cable to the namespace of each host."""

    SUBNET = "10.77.0.0/24"

    def __init__(self, hosts: int) -> None:
        self.switch = Namespace("net")
        self.hosts = [Namespace("net") for _ in range(hosts)]
        self.switch.run_or_skip("ip", "link", "add", "switch", "up", "type", "bridge")
        self.switch.run("ip", "address", "add", "10.77.0.254/24", "dev", "switch")
        for number, host in enumerate(self.hosts):
            cable = ["type", "veth", "peer", "name", "eth0", "netns", str(host.pid)]
            self.switch.run_or_skip("ip", "link", "add", f"port{number}", "up", "master", "switch", *cable)
            host.run("ip", "address", "add", f"{self.address(number)}/24", "dev", "eth0")
            for link in ("lo", "eth0"):
                host.run("ip", "link", "set", link, "up")

    @staticmethod
    def address(number: int) -> str:
        return f"10.77.0.{number + 1}"

    def unplug(self, number: int) -> None:
        """Its packets vanish without a word to either side."""
        self.switch.run("ip", "link", "set", f"port{number}", "nomaster")

    def plug(self, number: int) -> None:
        self.switch.run("ip", "link", "set", f"port{number}", "master", "switch")

    def blackhole(self, action: str, source: int, target: int) -> None:
        """Adds or deletes a route that drops what one host sends to another, in that direction only."""
        self.hosts[source].run("ip", "route", action, "blackhole", self.address(target))

    def close(self) -> None:
        for namespace in [*self.hosts, self.switch]:
            namespace.close()
