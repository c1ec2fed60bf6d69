"""The transcripts recorded from Apache's shell, played with Sengi's on both servers."""

import sys

import pytest

from support.paths import ROOT

FOLDER = ROOT / "tests/conformance/shell"
TRANSCRIPTS = sorted(path.name for path in FOLDER.glob("*.txt"))


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_on_sengi(cluster, name):
    cluster.run(sys.executable, FOLDER / "run.py", "check", FOLDER / name)


@pytest.mark.interop
def test_on_apache(make_apache_cluster):
    apache = make_apache_cluster(1, {"fs.trash.interval": 1440, "dfs.heartbeat.interval": 1})
    apache.run(sys.executable, FOLDER / "run.py", "check", timeout=800)
