"""Apache's own file-system contract tests."""

from pathlib import Path

from support.java import JavaProgram, server_jars


def test_the_contract_tests_pass_as_on_apache_hdfs(make_cluster, tmp_path):
    cluster = make_cluster(1, {"dfs.namenode.fs-limits.min-block-size": 0})
    program = JavaProgram.compile(Path(__file__).parent / "java/contract", server_jars(), tmp_path / "classes")
    report = program.run(cluster, "RunContracts", timeout=800)
    assert report.lines[-1] == "passed 471, failed 0, skipped 5", report.out
