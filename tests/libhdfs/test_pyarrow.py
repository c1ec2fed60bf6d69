"""libhdfs from pyarrow, with no Java in reach."""

import sys
from pathlib import Path

import pytest

from support.commands import run
from support.paths import HOME

pytestmark = pytest.mark.interop


def test_parquet_without_java(cluster):
    env = {"HADOOP_HOME": str(HOME), "JAVA_HOME": str(HOME), "HADOOP_CONF_DIR": str(cluster.conf_dir), "PATH": ""}
    assert run(sys.executable, Path(__file__).with_name("pyarrow_check.py"), cluster.uri, env=env).out == "passed\n"
    assert cluster.fs("-cat", "/data/one.parquet").data.startswith(b"PAR1")
