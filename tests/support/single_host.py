"""The daemons as a user starts them, with the scripts in sbin/, but on free ports."""

from collections.abc import Mapping
from pathlib import Path
from typing import Self

from support.ports import free_port
from support.site import QUICK_JVM, Site, write_site_file

DFS_ADDRESSES = [
    "dfs.namenode.http-address",
    "dfs.datanode.address",
    "dfs.datanode.ipc.address",
    "dfs.datanode.http.address",
]
YARN_ADDRESSES = [
    "yarn.resourcemanager.address",
    "yarn.resourcemanager.admin.address",
    "yarn.resourcemanager.resource-tracker.address",
    "yarn.resourcemanager.scheduler.address",
    "yarn.resourcemanager.webapp.address",
    "yarn.nodemanager.localizer.address",
    "yarn.nodemanager.webapp.address",
]


def free_addresses(keys: list[str]) -> dict[str, object]:
    return {key: f"127.0.0.1:{free_port()}" for key in keys}


class SingleHost(Site):
    """Starts nothing by itself. On leaving a `with` block it stops whatever the scripts started."""

    def __init__(self, folder: Path, settings: Mapping[str, object] | None = None) -> None:
        self.port = free_port()
        own = {"fs.defaultFS": f"hdfs://127.0.0.1:{self.port}", **free_addresses(DFS_ADDRESSES)}
        super().__init__(folder, {**own, **(settings or {})})
        self.yarn_settings = free_addresses(YARN_ADDRESSES)
        write_site_file(self.conf_dir / "yarn-site.xml", self.yarn_settings)
        quick = QUICK_JVM.split()[0]  # Without the collector: Apache Pig picks its own for tasks.
        containers = (
            "yarn.app.mapreduce.am.admin-command-opts",
            "mapreduce.admin.map.child.java.opts",
            "mapreduce.admin.reduce.child.java.opts",
        )
        self.mapred_settings = {"mapreduce.shuffle.port": free_port(), **dict.fromkeys(containers, quick)}
        write_site_file(self.conf_dir / "mapred-site.xml", self.mapred_settings)

    def pid(self, daemon: str) -> int:
        (file,) = (self.folder / "share/sengi/run").glob(f"hadoop-*-{daemon}.pid")
        return int(file.read_text())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.run("mapred", "--daemon", "stop", "historyserver")
        self.run("stop-yarn.sh")
        self.run("stop-dfs.sh")
