import json
import sys
from pathlib import Path

import pytest

from support.site import listed_names


@pytest.mark.interop
def test_spark_writes_and_reads_partitioned_parquet(cluster):
    job = cluster.run(
        sys.executable,
        Path(__file__).with_name("spark_job.py"),
        f"{cluster.uri}/table",
        env={"SPARK_LOCAL_IP": "127.0.0.1", "SPARK_SUBMIT_OPTS": "-XX:TieredStopAtLevel=1"},
        cwd=cluster.folder,
    )
    appended = [sum(range(part, 100_000, 4)) + sum(range(part, 100, 4)) for part in range(3)]
    assert json.loads(job.lines[-1]) == [*appended, 3]
    assert listed_names(cluster.fs("-ls", "/table")) == ["_SUCCESS", "part=0", "part=1", "part=2", "part=3"]
