"""Run the tests on the oldest version of every dependency that pyproject.toml allows."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

if __name__ == "__main__":
    project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
    extras, room = project["optional-dependencies"], Path(".cache/lower-bounds").resolve()
    ranges = [
        *project["dependencies"],
        *(one for name in extras.keys() - {"dev"} for one in extras[name]),
    ]
    oldest = [requirement.replace(">=", "==") for requirement in ranges]
    python = [f"{room}/bin/python", "-m"]
    subprocess.run([sys.executable, "-m", "venv", room], check=True)
    tools = ["pytest-xdist", "hypothesis", "polars", "nbformat", "nbclient", "ipython"]
    subprocess.run([*python, "pip", "install", "-q", "-e", ".", *oldest, *tools], check=True)
    # These need a browser, a kernel or the benchmarks' peers.
    left_out = "docs", "guards", "headlines", "page", "report", "site"
    skipped = [f"--ignore=tests/test_{name}.py" for name in left_out]
    # An older scikit-learn need not read the estimators in a newer one's fixtures.
    skipped += ["-k", "not (v1-pipeline or v2-pipeline or v3-pipeline or v1-margins)"]
    kernels = os.environ | {"NUMBA_CACHE_DIR": f"{room}/kernels"}
    sys.exit(subprocess.run([*python, "pytest", "-q", "-n2", *skipped], env=kernels).returncode)
