"""Read-only containers, upgrades, forks, quotas and signals."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT

HASH = """
import numpy as np
from conformal_text._theory.codes import _parity_words
masks, words = np.ones((1, 1), np.uint64), np.zeros((1, 1), np.uint64)
_parity_words(2, masks, np.ones((1, 1), bool), np.zeros(1, int), words)
print(words)"""


def python(program, **options):
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, timeout=400, **options
    )
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """A private copy of the package, with no compiled kernels."""
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    shutil.copytree(
        ROOT / "conformal_text",
        tmp_path / "conformal_text",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    return tmp_path


def test_with_nowhere_to_keep_compiled_code(installed):
    for folder in (installed / "conformal_text").glob("_*/"):
        (folder / "__pycache__").touch()  # a file in the way stops even root
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], os.devnull)
    model = str(ROOT / "tests/models/v1/linear.ctm")
    program = f"from conformal_text import load; print(load({model!r}).predict(['refund money']))"
    assert "refund" in python(program, cwd=installed, env=os.environ | nowhere)
    assert not list(installed.rglob("*.nbi"))


def test_a_kernel_follows_a_change_in_a_file_that_it_calls(installed):
    before, called = python(HASH, cwd=installed), installed / "conformal_text/_base/kernels.py"
    assert list(installed.rglob("*parity_word*.nbi"))
    called.write_text(called.read_text().replace("np.uint64(31)", "np.uint64(7)"))
    assert python(HASH, cwd=installed) != before


def test_a_forked_child_can_use_the_cnn():
    program = """
import multiprocessing, conformal_text as ct
d = ct.generate_documents(100)
model = ct.TextCNN(1, embedding_size=16, max_length=30).fit(d.texts, d.labels)
expected = model.decision_function(d.texts)
def work():
    assert abs(model.decision_function(d.texts) - expected).max() < 1e-4
child = multiprocessing.get_context("fork").Process(target=work)
child.start(), child.join(200), child.kill()
print(child.exitcode)"""
    assert (
        python(program, env=os.environ | {"OMP_NUM_THREADS": "2", "NUMBA_NUM_THREADS": "2"})
        == "0\n"
    )


def test_threads_follow_the_quota():
    program = "from conformal_text._base.kernels import thread_count; print(thread_count())"
    # joblib reads this limit in the same place as a container's.
    assert (
        python(program, env=os.environ | {"NUMBA_NUM_THREADS": "8", "LOKY_MAX_CPU_COUNT": "1"})
        == "1\n"
    )


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM])
def test_a_signal_leaves_no_partial_file(desk, number):
    Path("many.txt").write_text("my parcel is late\n" * 500_000)
    (room := desk / "tmp").mkdir()
    before, command = (
        set(desk.iterdir()),
        [PROGRAM, "predict", "model.ctm", "many.txt", "-o", "out.xlsx"],
    )
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"TMPDIR": str(room)},
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as job:
        while not list(room.glob("*/*")) and job.poll() is None:
            time.sleep(0.05)
        job.send_signal(number)
        assert "Traceback" not in job.stderr.read() and job.wait() == 128 + number
    assert set(desk.iterdir()) == before and not list(room.iterdir())


def test_a_signal_during_compilation_prints_nothing(desk):
    cache, command = desk / "kernels", [PROGRAM, "predict", "model.ctm", "new.csv"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, env=os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    ) as job:
        while not list(cache.rglob("*.nbi")) and job.poll() is None:
            time.sleep(0.05)
        job.terminate()
        (before_the_signal,) = job.stderr.read().splitlines()
        assert before_the_signal.startswith(b"Taking text from") and job.wait() == 143


def test_a_full_disk_under_a_workbook_is_one_message(desk):
    command = [PROGRAM, "predict", "model.ctm", "new.csv", "--format", "xlsx", "-o", "/dev/full"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (
        done.returncode == 1 and "No space left" in done.stderr and "Traceback" not in done.stderr
    )


def test_make_works_in_a_path_with_a_space(tmp_path):
    (tools := tmp_path / "my work/.venv/bin").mkdir(parents=True)
    (tools / "python").symlink_to(shutil.which("echo"))
    command = ["make", "-s", "-f", ROOT / "Makefile", "-o", ".venv/dev", "pages"]
    assert "-m scripts.readme" in subprocess.check_output(
        command, cwd=tmp_path / "my work", text=True
    )
