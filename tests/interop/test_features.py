"""Calls made in passing get Apache's answers, and a request for what Sengi lacks is refused by name."""

from pathlib import Path

from support.java import JavaProgram, server_jars


def test_answers_equal_apaches_except_for_named_refusals(cluster, apache_cluster, tmp_path):
    program = JavaProgram.compile(Path(__file__).parent / "java/features", server_jars(), tmp_path / "classes")
    sengi, apache = (
        dict(line.split(": ", 1) for line in program.run(side, "Features", side.uri).lines)
        for side in (cluster, apache_cluster)
    )
    lacking = [name for name in apache if name.startswith("lacks ")]
    assert len(lacking) == 6
    for name in lacking:
        del apache[name]
        feature = name.removeprefix("lacks ")
        assert sengi.pop(name).startswith(f"java.lang.UnsupportedOperationException Sengi does not support {feature}")
    assert sengi == apache
