"""`predict` on a text or two, which runs without scikit-learn and numba."""

import subprocess
import sys

import pytest
from conftest import ROOT, rows_of

from conformal_text._cli import predicting

ONE_TEXT = """
import sys
from conformal_text._cli.cli import commands
commands(["predict", "model.ctm", "one.txt", "--triage"], standalone_mode=False)
print(sorted({"sklearn", "numba", "torch", "pandas"} & set(sys.modules)))
"""


def test_one_text_is_answered_without_the_heavy_libraries(desk, test):
    (desk / "one.txt").write_text(test.texts[0])
    answer, loaded = subprocess.check_output([sys.executable, "-c", ONE_TEXT]).splitlines()
    assert b"set_size" in answer and loaded == b"[]"


@pytest.mark.parametrize(
    "name", ["v1/linear", "v2/shortlist", "v4/shortlist", "v4/ecoc", "v4/linear"]
)
def test_kernels_give_the_same_answers_as_plain_python(name, desk, test, monkeypatch):
    (desk / "few.txt").write_text(
        f"{test.texts[0]}\nCafé 小麦 E101, 2.5%!\n{test.texts[1]}", "utf-8"
    )
    line = f"predict {ROOT}/tests/models/{name}.ctm few.txt --top 3 --max-error 0.2"
    plain = rows_of(line)
    monkeypatch.setattr(predicting, "is_little_work", lambda _: False)
    assert plain == rows_of(line) and len(plain) == 3
