"""Check that a wheel and a git URL each install and work, away from the checkout and without nbdev.

This needs only the standard library, so it can run while .venv is still being built.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Modules are compiled as they are first imported, which is quick only if the result is kept.
UNSET = "PYTHONPATH", "PYTHONDONTWRITEBYTECODE"
WRITE_FILES = """
from conformal_text import generate_documents
for seed, (name, n) in enumerate([("tickets.csv", 1200), ("test.csv", 300)]):
    generate_documents(n, random_state=seed).to_frame().to_csv(name, index=False)
"""
SURVEY_TO_REPORT = """
from conformal_text import Project, generate_documents
answers = generate_documents(500)
table = answers.to_frame()[["id", "text"]].assign(region=["north", "south"] * 250)
table.to_excel("survey.xlsx", index=False)
truth = dict(zip(answers.ids, answers.labels))
project = Project.create(FOLDER, sorted(set().union(*answers.labels)), pile=True)
project.add_file("survey.xlsx")
while batch := project.next(100):
    project.record(batch.ids, [truth[id] for id in batch.ids])
"""


def check(room: Path) -> None:
    def run(*command: str | Path) -> str:
        clean = {key: value for key, value in os.environ.items() if key not in UNSET}
        done = subprocess.run(command, cwd=room, env=clean, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-3000:]
        return done.stdout

    python, program = room / "clean/bin/python", room / "clean/bin/conformal-text"
    pip = python, "-m", "pip"
    install = *pip, "install", "--no-compile", "-c", ROOT / "constraints.txt"
    run("git", "clone", "--quiet", ROOT, "clone")
    run(sys.executable, "-m", "venv", "clean")
    if "UV_TORCH_BACKEND" in os.environ:  # pip would take several GB of CUDA
        run("uv", "pip", "install", "--python", python, "-c", ROOT / "constraints.txt", "torch")
    run(*install, "build")
    run(python, "-m", "build", "--outdir", "dist", "clone")  # the wheel, by way of an sdist
    run(*pip, "uninstall", "-y", "build")
    for source in (next(room.glob("dist/*.whl")), f"git+{(room / 'clone').as_uri()}"):
        run(*install, source)
        assert "nbdev" not in run(*pip, "list")
        assert list(room.glob("clean/lib/*/site-packages/conformal_text/_web/page/index.html"))
        assert "95% set" in run(program, "demo")
        run(python, "-c", WRITE_FILES)
        run(program, "train", "tickets.csv", "-o", "own.ctm")
        evaluation = json.loads(run(program, "evaluate", "own.ctm", "test.csv", "--json"))
        assert evaluation["accuracy"] > 0.8
        assert len(run(program, "predict", "own.ctm", "test.csv").splitlines()) == 300
        folder = tempfile.mkdtemp(dir=room)
        run(python, "-c", SURVEY_TO_REPORT.replace("FOLDER", repr(folder)))
        run(program, "project", "report", folder, "-o", "report.html", "--by", "region")
        assert "of the table&#39;s labels are wrong" in (room / "report.html").read_text()
        run(*pip, "uninstall", "-y", "conformal_text")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        check(Path(folder))
    print("The wheel and the git URL both passed.")
