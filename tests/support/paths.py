"""Where the sources and the built product are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# The $HADOOP_HOME under test.
HOME = Path(os.environ.get("SENGI_HOME") or ROOT / "build").resolve()
EXAMPLES = ROOT / "examples"
APACHE = ROOT / "tests/peers/apache"
