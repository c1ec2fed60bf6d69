"""Functions that are registered USING jython give Jython's results, or fail.

jython/answers.tsv has an expression on each line, and what Apache Pig 0.18 gave for it in the script below.
"""

from pathlib import Path

import pytest

DATA = Path(__file__).with_name("jython")
ROW = "Éva z\tpen\t10\t7\t10.5\t\t2020-02-29T23:30:05.120-05:00\tÉva\t0.1\n"
SCRIPT = """
REGISTER 'q.py' USING jython AS py;
a = LOAD 'in.tsv' AS (s:chararray, p:chararray, i:int, l:long, x:double, n:int, d:datetime, b:bytearray, f:float);
q = FOREACH a GENERATE FLATTEN(py.ask(s, p, i, l, x, n, d, b, f));
STORE q INTO 'out';
"""
ASK = """
@outputSchema("b:{(v:chararray)}")
def ask(s, p, i, l, x, n, d, b, f):
    answers = []
    for question in [%s]:
        try:
            answer = question()
            answers.append(answer if isinstance(answer, basestring) else str(answer))
        except:
            answers.append('ERROR ' + sys.exc_info()[0].__name__)
    return answers
"""


def ask(site, folder, expressions, definitions=""):
    questions = ",\n".join(f"lambda: ({expression})" for expression in expressions)
    (folder / "q.py").write_text((DATA / "prelude.py2").read_text() + definitions + ASK % questions)
    (folder / "helper.py").write_text("def half(n):\n    return n / 2\n")
    (folder / "in.tsv").write_text(ROW)
    return site.pig("-x", "local", "-e", SCRIPT, cwd=folder, check=False)


def test_expressions_give_what_they_give_in_apache_pig(site, tmp_path):
    recorded = dict(line.split("\t") for line in (DATA / "answers.tsv").read_text().split("\n")[:-1])
    outcome = ask(site, tmp_path, recorded)
    assert outcome.status == 0, outcome.err
    answers = (tmp_path / "out/part-m-00000").read_text().split("\n")[:-1]
    assert dict(zip(recorded, answers, strict=True)) == recorded


@pytest.mark.parametrize(
    ("expression", "definitions", "cause"),
    [
        ("d.withZone(n)", "", "DateTime.withZone"),
        ("d.toString('G')", "", "G in the pattern"),
        ("__import__('random').seed(1)", "", "random numbers from a seed"),
        ("hash(n)", "", "hash() of a NoneType"),
        ("{1: 2} < {1: 3}", "", "the order of two values"),
        ("urllib.urlretrieve", "", "urllib.urlretrieve"),
        ("__import__('io').BytesIO(p)", "", "bytes-like"),
        ("last(0)", "def last(k):\n    [k for k in range(3)]\n    return k\n", "list comprehension"),
    ],
)
def test_a_difference_fails_even_inside_a_handler(site, tmp_path, expression, definitions, cause):
    outcome = ask(site, tmp_path, [expression], definitions)
    assert outcome.status != 0
    for words in (cause, "ran in Python 3", "pig -apache"):
        assert words in outcome.err
