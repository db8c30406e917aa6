"""A real cluster of worker processes gives the rows of a single process."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pandas as pd
from conftest import PROGRAM
from distributed import LocalCluster

from conformal_text import generate_documents


def predict(*arguments):
    return subprocess.Popen([PROGRAM, "predict", "model.ctm", *arguments], stderr=subprocess.PIPE)


def test_a_killed_worker_loses_no_row(desk, client):
    Path("parts").mkdir()
    frame = generate_documents(1500, random_state=5).to_frame()[["text"]]
    for number in range(24):
        frame.sample(frac=1, random_state=number).to_parquet(f"parts/part.{number}.parquet")
    victim = next(iter(client.run(os.getpid).values()))
    job = predict(
        "parts", "-o", "out", "--format", "jsonl", "--scheduler", client.scheduler.address
    )
    while not (done := list(desk.glob(".*.partial/part-*"))) and job.poll() is None:
        time.sleep(0.01)
    os.kill(victim, signal.SIGKILL)
    assert 0 < len(done) < 24 and not Path("out").exists()
    assert job.wait(120) == 0, job.stderr.read()

    assert predict("parts", "-o", "single.jsonl").wait(120) == 0
    together = "".join(path.read_text() for path in sorted(Path("out").iterdir()))
    assert together == Path("single.jsonl").read_text() and together.count("\n") == 36_000
    assert not list(desk.glob(".*"))


def test_a_stopped_job_leaves_no_plugin_behind(desk, client):
    def plugins():
        names = client.run_on_scheduler(lambda dask_scheduler: [*dask_scheduler.worker_plugins])
        return set(names)

    Path("parts").mkdir()
    frame, before = generate_documents(1500).to_frame()[["text"]], plugins()
    for number in range(100):
        frame.to_parquet(f"parts/part.{number}.parquet")
    job = predict("parts", "-o", "out", "--scheduler", client.scheduler.address)
    while plugins() == before and job.poll() is None:
        time.sleep(0.02)
    job.terminate()
    assert job.wait(60) != 0 and plugins() == before


def test_json_lines_in_parquet_out_and_a_bad_partition(desk, client, classifier):
    Path("parts").mkdir()
    Path("parts/a.jsonl").write_text(json.dumps({"id": "x", "text": "refund"}))
    Path("parts/b.jsonl").write_text("")
    options = "--format", "parquet", "--scheduler", client.scheduler.address
    assert predict("parts", "-o", "out", *options).wait(120) == 0
    assert pd.read_parquet("out").labels.map(list).tolist() == classifier.predict(["refund"])

    Path("parts/b.jsonl").write_text('{"text": "a"}\n{"text": ')
    job = predict("parts", "-o", "failed", *options)
    assert job.wait(120) == 1 and b"b.jsonl: line 2" in job.stderr.read()
    assert not Path("failed").exists()

    (kept,) = desk.glob(".failed.partial/part-*")
    inode = kept.stat().st_ino
    Path("parts/b.jsonl").write_text('{"text": "a"}')
    job = predict("parts", "-o", "failed", *options)
    assert job.wait(120) == 0 and b"kept from an earlier run: 1 of 2" in job.stderr.read()
    assert (
        Path("failed/part-00000.parquet").stat().st_ino == inode
        and len(pd.read_parquet("failed")) == 2
    )
    assert not list(desk.glob(".*"))


def test_a_passing_error_is_retried_and_the_output_folder_stays_itself(desk, client):
    def fail_once():
        from conformal_text._cli import cluster

        write = cluster.write_table

        def failing(*_):
            cluster.write_table = write
            raise OSError("a passing fault")

        cluster.write_table = failing

    client.run(fail_once)
    for folder in ("parts", "out"):
        Path(folder).mkdir()
    Path("parts/a.jsonl").write_text('{"text": "refund"}')
    inode = Path("out").stat().st_ino
    assert predict("parts", "-o", "out", "--scheduler", client.scheduler.address).wait(120) == 0
    assert Path("out").stat().st_ino == inode and os.listdir("out") == ["part-00000.jsonl"]


def test_a_cluster_with_no_workers_is_named(desk):
    Path("parts").mkdir()
    Path("parts/a.jsonl").write_text('{"text": "refund"}')
    with LocalCluster(n_workers=0, dashboard_address=None, host="127.0.0.1") as empty:
        job = predict("parts", "-o", "out", "--scheduler", empty.scheduler_address)
        assert b"has no workers" in job.stderr.readline()
        job.terminate()
        job.wait(30)
