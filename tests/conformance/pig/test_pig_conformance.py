"""pig-lite against Apache Pig's recorded results, against Apache Pig itself, and against itself unoptimized."""

from contextlib import closing

import pytest

from conformance.pig.conformance import HERE, ApachePig, case_files, check, execute, read_cases
from conformance.pig.random_scripts import random_case
from support.paths import HOME
from support.site import QUICK_JVM

PIG = [str(HOME / "bin/pig")]
TIMEOUT_SECONDS = 120
CASES = [pytest.param(case, id=case.name) for path in case_files(HERE) for case in read_cases(path)]


@pytest.mark.parametrize("case", CASES)
def test_recorded_case(case):
    assert check(PIG, case, HERE, TIMEOUT_SECONDS) is None


@pytest.mark.parametrize(("seed", "rows"), [(seed, 5000 if seed % 10 == 0 else 30) for seed in range(100)])
def test_the_optimizer_changes_no_result(seed, rows):
    case = random_case(seed, rows)
    case.expected = execute([*PIG, "-t", "All"], case, HERE, TIMEOUT_SECONDS)
    assert case.expected.failure is None, case.script
    assert check(PIG, case, HERE, TIMEOUT_SECONDS) is None, case.script


@pytest.fixture(scope="module")
def apache_pig(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JAVA_OPTS", QUICK_JVM)
        with closing(ApachePig(tmp_path_factory.mktemp("apache-pig"))) as pig:
            yield pig


@pytest.mark.interop
@pytest.mark.parametrize("seed", range(30))
def test_random_script_agrees_with_apache_pig(apache_pig, seed):
    case = random_case(seed)
    case.expected = apache_pig.execute(case, HERE)
    assert case.expected.failure is None, case.script
    assert check(PIG, case, HERE, TIMEOUT_SECONDS) is None, case.script
