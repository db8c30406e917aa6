"""A wheel and a git URL each install and work, away from the checkout and without nbdev."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT

pytestmark = pytest.mark.package


def test_a_clean_environment(desk):
    def run(*command):
        clean = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
        done = subprocess.run(command, env=clean, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-3000:]
        return done.stdout

    run("git", "clone", "--quiet", ROOT, "clone")
    run(sys.executable, "-m", "build", "--outdir", "dist", "clone")  # the wheel, by way of an sdist
    run(sys.executable, "-m", "venv", "clean")
    pip, program = ("clean/bin/python", "-m", "pip"), "clean/bin/conformal-text"
    for source in (next(desk.glob("dist/*.whl")), f"git+{(desk / 'clone').as_uri()}"):
        run(*pip, "install", "--no-compile", "-c", ROOT / "constraints.txt", source)
        assert "nbdev" not in run(*pip, "list")
        assert "95% set" in run(program, "demo")
        run(program, "train", "tickets.csv", "-o", "own.ctm")
        assert (
            json.loads(run(program, "evaluate", "own.ctm", "test.csv", "--json"))["accuracy"] > 0.8
        )
        assert len(run(program, "predict", "own.ctm", "new.csv").splitlines()) == 300
        run(*pip, "uninstall", "-y", "conformal_text")
    shutil.rmtree("clean")
