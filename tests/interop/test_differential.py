"""Seeded random calls must give the same answers and the same trees on Sengi and on Apache HDFS.

SENGI_SEEDS=FIRST,COUNT runs other sequences.
"""

import os
from pathlib import Path

import pytest

from support.java import JavaProgram, server_jars

SETTINGS = {
    "dfs.namenode.fs-limits.min-block-size": 0,
    "dfs.heartbeat.interval": 1,  # Apache ends a truncate only at the next heartbeat.
}
CALLS_IN_A_SEQUENCE = 200


@pytest.mark.parametrize("seeds", ["1,8", pytest.param("100,60", marks=pytest.mark.interop)])
def test_random_calls_give_apaches_answers(make_cluster, make_apache_cluster, tmp_path, seeds):
    sengi, apache = make_cluster(1, SETTINGS), make_apache_cluster(1, SETTINGS)
    program = JavaProgram.compile(Path(__file__).parent / "java/differential", server_jars(), tmp_path / "classes")
    first, count = os.environ.get("SENGI_SEEDS", seeds).split(",")
    arguments = [apache.uri, sengi.uri, first, count, CALLS_IN_A_SEQUENCE]
    report = program.run(sengi, "Differential", *arguments, check=False, timeout=800)
    if report.status != 0 or any(line.startswith("DIFFERS") for line in report.lines):
        pytest.fail(report.out + report.err, pytrace=False)
    coverage = [line.split(maxsplit=3)[1:] for line in report.lines if line.startswith("COVERED")]
    assert coverage
    assert [call for returned, _, call in coverage if returned == "0"] == [], "these never succeeded, so prove little"
