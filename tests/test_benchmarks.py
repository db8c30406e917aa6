"""Every benchmark still runs, and every published figure says where it came from."""

import os
import re
import subprocess
import sys

import pytest
from conftest import ROOT
from test_headlines import need

from benchmarks import corpora, results
from benchmarks.__main__ import SECTIONS

PARTS = 4  # so that the cores share them


@pytest.mark.parametrize("part", range(PARTS))
def test_each_benchmark_runs_at_a_tiny_size(part):
    need(corpora.survey, "concerns"), need(corpora.taxonomy_path, "classes")
    line = [sys.executable, "-m", "benchmarks", *SECTIONS[part::PARTS]]
    tiny = os.environ | {"BENCHMARKS_TINY": "1"}
    done = subprocess.run(line, cwd=ROOT, env=tiny, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr[-3000:]
    assert re.findall(r"(?m)^(\w+): \d+ s$", done.stdout) == SECTIONS[part::PARTS]


def test_each_section_has_its_figures_and_its_commit():
    found = results.read()
    assert sorted(found) == sorted(SECTIONS)
    assert all(re.fullmatch("[0-9a-f]{7,}", section["commit"]) for section in found.values())
