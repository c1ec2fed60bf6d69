"""Real daemons on loopback and free ports, in a folder of their own: Sengi's or Apache's, behind one interface."""

import json
import urllib.request
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from support.daemon import Daemon
from support.paths import APACHE, HOME
from support.ports import free_port
from support.site import Site


class Cluster(Site, ABC):
    """Nothing runs until start(), so a test can first change any daemon's prefix, settings or environment.

    `dfs.replication` is the number of DataNodes, at most 3, unless `settings` says otherwise.
    """

    def __init__(self, folder: Path, datanodes: int = 1, settings: Mapping[str, object] | None = None) -> None:
        self.port = free_port()
        self.http_port = free_port()
        self.uri = f"hdfs://127.0.0.1:{self.port}"
        own = {
            "fs.defaultFS": self.uri,
            "hadoop.tmp.dir": folder / "tmp",
            "dfs.namenode.name.dir": folder / "name",
            "dfs.namenode.http-address": f"127.0.0.1:{self.http_port}",
            "dfs.replication": max(1, min(datanodes, 3)),
        }
        super().__init__(folder, {**own, **(settings or {})})
        self.namenode = self._daemon("namenode", "namenode", folder / "name", self.port)
        self.datanodes: list[Daemon] = []
        for _ in range(datanodes):
            self.add_datanode(start=False)

    @property
    def daemons(self) -> list[Daemon]:
        return [self.namenode, *self.datanodes]

    def add_datanode(
        self, settings: Mapping[str, object] | None = None, prefix: Sequence[str] = (), start: bool = True
    ) -> Daemon:
        name = f"datanode{len(self.datanodes)}"
        node = self._daemon("datanode", name, self.folder / name, free_port())
        node.prefix = prefix
        node.settings |= {
            "dfs.datanode.data.dir": node.data_dir,
            "dfs.datanode.address": f"127.0.0.1:{node.port}",
            "dfs.datanode.ipc.address": f"127.0.0.1:{free_port()}",
            "dfs.datanode.http.address": f"127.0.0.1:{free_port()}",
            **(settings or {}),
        }
        self.datanodes.append(node)
        if start:
            node.start()
        return node

    def start(self) -> Self:
        """Starts each daemon that is not running, and returns when the cluster serves."""
        for group in ([self.namenode], self.datanodes):
            stopped = [daemon for daemon in group if not daemon.running]
            for daemon in stopped:
                daemon.start(wait=False)
            for daemon in stopped:
                daemon.wait_ready()
        return self

    def stop(self) -> None:
        for daemon in reversed(self.daemons):
            if daemon.running:
                daemon.stop()

    def kill(self) -> None:
        for daemon in self.daemons:
            daemon.pause()  # All at one moment, so that none reacts to another's end.
        for daemon in self.daemons:
            daemon.kill()

    def __enter__(self) -> Self:
        try:
            return self.start()
        except BaseException:
            self.kill()
            raise

    def __exit__(self, *exception: object) -> None:
        self.kill()

    def _daemon(self, kind: str, name: str, data_dir: Path, port: int) -> Daemon:
        return Daemon(name, self._command(kind), data_dir, port, self.folder / "logs" / name, dict(self.env))

    @abstractmethod
    def _command(self, kind: str) -> list[str]:
        """What runs a "namenode" or a "datanode" in the foreground."""


class MiniCluster(Cluster):
    """Sengi."""

    def _command(self, kind: str) -> list[str]:
        return [str(HOME / f"libexec/sengi-{kind}")]


class ApacheCluster(Cluster):
    """Apache HDFS, as the oracle and the peer. It leaves safe mode without the usual 30 s wait."""

    def __init__(self, folder: Path, datanodes: int = 1, settings: Mapping[str, object] | None = None) -> None:
        own = {"dfs.namenode.safemode.extension": 0, "dfs.datanode.hostname": "127.0.0.1"}
        super().__init__(folder, datanodes, {**own, **(settings or {})})

    def start(self) -> Self:
        if not self.namenode.data_dir.exists():
            self.run(*self.namenode.command, "-format", env=self.namenode.env, timeout=900)
        return super().start()

    def bean(self, name: str) -> dict[str, Any]:
        """One of the NameNode's management beans; empty while it does not answer."""
        url = f"http://127.0.0.1:{self.http_port}/jmx?qry=Hadoop:service=NameNode,name={name}"
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=10) as reply:
                return next(iter(json.load(reply)["beans"]), {})
        except OSError:
            return {}

    def _command(self, kind: str) -> list[str]:
        main = {"namenode": "NameNode", "datanode": "DataNode"}[kind]
        return [str(APACHE), "java", f"org.apache.hadoop.hdfs.server.{kind}.{main}"]

    def _daemon(self, kind: str, name: str, data_dir: Path, port: int) -> Daemon:
        def serves() -> bool:
            state = self.bean("NameNodeInfo")
            if kind == "namenode":
                return bool(state)
            return f'"127.0.0.1:{port}"' in state.get("LiveNodes", "") and not state["Safemode"]

        daemon = super()._daemon(kind, name, data_dir, port)
        daemon.probe = serves
        return daemon
