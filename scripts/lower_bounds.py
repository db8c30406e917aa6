"""Run the tests on the oldest version of every dependency that pyproject.toml allows."""

import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

if __name__ == "__main__":
    project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    ranges = project["dependencies"] + extras["transformers"] + extras["dask"]
    oldest = [requirement.replace(">=", "==") for requirement in ranges]
    with tempfile.TemporaryDirectory() as room:
        subprocess.run([sys.executable, "-m", "venv", room], check=True)
        python = [f"{room}/bin/python", "-m"]
        subprocess.run(
            [*python, "pip", "install", "-q", "-e", ".", *oldest, "pytest-xdist"], check=True
        )
        skipped = [f"--ignore=tests/test_{name}.py" for name in ("docs", "report")]
        # scikit-learn does not promise that an older release reads a newer one's estimators.
        older = ["-k", "not v1-pipeline and not v1-margins"]
        sys.exit(subprocess.run([*python, "pytest", "-q", "-n2", *skipped, *older]).returncode)
