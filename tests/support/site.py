"""A user's surroundings for Hadoop's commands, kept inside one folder."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from support.commands import Argument, Outcome, run
from support.daemon import setting_text
from support.paths import APACHE, HOME

# Test JVMs are short-lived, so compiling well and collecting in parallel cost more than they save.
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx768m"


def write_site_file(file: Path, settings: Mapping[str, object]) -> None:
    root = ElementTree.Element("configuration")
    for key, value in settings.items():
        entry = ElementTree.SubElement(root, "property")
        ElementTree.SubElement(entry, "name").text = key
        ElementTree.SubElement(entry, "value").text = setting_text(value)
    ElementTree.ElementTree(root).write(file)


class Site:
    """A configuration folder, an environment that names it, and Sengi's and Apache's commands run there."""

    def __init__(self, folder: Path, settings: Mapping[str, object] | None = None) -> None:
        self.folder = folder
        self.conf_dir = folder / "conf"
        self.conf_dir.mkdir(parents=True, exist_ok=True)
        self.settings: dict[str, object] = {}
        self.configure(settings or {})
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("HADOOP_", "PIG_", "YARN_"))}
        self.env = inherited | {
            "HADOOP_HOME": str(HOME),
            "HADOOP_CONF_DIR": str(self.conf_dir),
            "XDG_DATA_HOME": str(folder / "share"),
            "PATH": f"{HOME}/bin:{HOME}/sbin:{os.environ['PATH']}",
            "JAVA_OPTS": QUICK_JVM,
            "HADOOP_OPTS": QUICK_JVM,
            "LC_ALL": "C.UTF-8",
        }

    def configure(self, settings: Mapping[str, object]) -> None:
        """Adds settings to the XML files. A running daemon sees them after a restart."""
        self.settings.update(settings)
        # In Java, hdfs-default.xml outranks core-site.xml, and some programs read only the latter.
        for name in ("core-site.xml", "hdfs-site.xml"):
            write_site_file(self.conf_dir / name, self.settings)

    def run(
        self, *command: Argument, user: str | None = None, env: Mapping[str, str] | None = None, **options: Any
    ) -> Outcome:
        """Any program, with the built bin/ and sbin/ first on the path. The options are those of commands.run."""
        identity = {"HADOOP_USER_NAME": user} if user else {}
        return run(*command, env={**self.env, **identity, **(env or {})}, **options)

    def fs(self, *arguments: Argument, **options: Any) -> Outcome:
        """Sengi's `hadoop fs`."""
        return self.run(HOME / "bin/hadoop", "fs", *arguments, **options)

    def hdfs(self, *arguments: Argument, **options: Any) -> Outcome:
        return self.run(HOME / "bin/hdfs", *arguments, **options)

    def pig(self, *arguments: Argument, **options: Any) -> Outcome:
        return self.run(HOME / "bin/pig", *arguments, **options)

    def apache(self, *arguments: Argument, **options: Any) -> Outcome:
        """Apache's tools, as in apache("fs", "-ls", "/") or apache("java", CLASS)."""
        return self.run(APACHE, *arguments, **options)


def listed_names(listing: Outcome) -> list[str]:
    """The last components of the paths that `fs -ls` printed."""
    return [line.rpartition("/")[2] for line in listing.lines if not line.startswith("Found ")]
