"""Killed, out of disk, or shared: a project loses no verdict that it acknowledged, and opens."""

import json
import multiprocessing
import shutil
import sqlite3
import time

import numpy as np
import pytest
from conftest import ROOT
from project_worker import work

from benchmarks.working import finished, work_through
from conformal_text import LinearText, Project, generate_documents, load

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")
DOCUMENTS = generate_documents(3000)
TRUTH = dict(zip(DOCUMENTS.ids, DOCUMENTS.labels, strict=True))
SERVER = multiprocessing.get_context("forkserver")
SERVER.set_forkserver_preload(
    ["conformal_text._coding.learning", "conformal_text._project.project"]
)


@pytest.fixture
def folder(tmp_path):
    labels = sorted(set().union(*TRUTH.values()))
    project = Project.create(
        tmp_path, labels, model=LinearText(C=1), max_error=0.01, random_state=0
    )
    project.add(DOCUMENTS.texts[:200], DOCUMENTS.ids[:200], DOCUMENTS.labels[:200], sample=True)
    project.add(DOCUMENTS.texts[200:1000], DOCUMENTS.ids[200:1000])
    return tmp_path


def launched(folder, *arguments):
    ours, theirs = SERVER.Pipe(duplex=False)
    process = SERVER.Process(target=work, args=(folder, DOCUMENTS, theirs, *arguments))
    process.start()
    theirs.close()
    assert ours.recv() is None
    return process, ours


def messages(pipe):
    try:
        while True:
            yield pipe.recv()
    except (EOFError, OSError):
        return


def check(folder, acknowledged):
    status = Project(folder).status()
    with sqlite3.connect(folder / "project.db") as database:
        assert database.execute("pragma integrity_check").fetchall() == [("ok",)]
        query = "select id, who from verdicts join documents d on d.number = document"
        assert set(acknowledged) <= set(database.execute(query))
    assert status.n_reviewed >= len(dict(acknowledged))


def test_killed_at_a_hundred_random_moments(folder):
    rng, acknowledged = np.random.default_rng(0), []
    for seed in range(100):
        process, pipe = launched(folder, seed)
        time.sleep(rng.exponential(0.6 if seed % 3 == 0 else 0.01))  # those also train
        process.kill()
        acknowledged += [verdict for batch in messages(pipe) for verdict in batch]
        process.join()
        check(folder, acknowledged)
    Project(folder).next(50)
    assert len(acknowledged) > 50 and load(folder / "model.ctm")


@pytest.mark.parametrize("seed", [0, 1])
def test_a_full_disk(folder, seed):
    """No file may grow much further, which is what a full disk looks like to a writer."""
    _, pipe = launched(folder, seed, 10**6, (folder / "project.db").stat().st_size + 30_000)
    *batches, error = messages(pipe)
    assert str(folder) in error
    check(folder, [verdict for batch in batches for verdict in batch])
    assert len(Project(folder).next(5)) == 5


def test_two_programs_at_once(folder):
    workers = [launched(folder, seed, 40) for seed in (0, 3)]
    batches = [batch for _, pipe in workers for batch in messages(pipe)]
    assert len(batches) == 80 and not any(isinstance(batch, str) for batch in batches)
    check(folder, [verdict for batch in batches for verdict in batch])


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("tests/projects/v*/*/")), ids=lambda p: f"{p.parent.name}-{p.name}"
)
def test_every_stored_project_opens_whole_and_goes_on(path, tmp_path):
    shutil.copytree(path, tmp_path, dirs_exist_ok=True)
    project = Project(tmp_path)
    project.export(tmp_path / "now.jsonl")
    assert (tmp_path / "now.jsonl").read_text() == (path / "table.jsonl").read_text()
    if (path / "status.json").exists():
        before, now = json.loads((path / "status.json").read_text()), vars(project.status())
        names = "done", "n_reviewed", "n_filed", "n_waiting", "promise"
        assert [now[name] for name in names] == [before[name] for name in names]
        if (path / "wide.jsonl").exists():
            project.export(tmp_path / "now.jsonl", wide=True)
            assert (tmp_path / "now.jsonl").read_text() == (path / "wide.jsonl").read_text()
        found, table = generate_documents(500), project.table()
        by_text = dict(zip(found.texts, found.labels, strict=True))
        truth = {id: by_text.get(text, []) for id, text in zip(table.id, table.text, strict=True)}
        if (path / "sheet.csv").exists():
            assert project.record_sheet(tmp_path / "sheet.csv") == 20
        work_through(project, truth)
        assert project.status().done
        if path.name == "shares":  # its goal is a margin, and says nothing of single rows
            assert project.status().margin <= 0.06 and project.shares().share.notna().all()
        else:
            assert finished(project, truth)["table_error"] <= 0.1
        return
    assert len(project.disagreements()) == 2 and project.record_sheet(tmp_path / "sheet.csv") == 3
    project.add(DOCUMENTS.texts[-20:])
    assert len(project.next(5)) == 5


def test_a_project_that_a_correction_in_its_audit_had_broken_opens_again(tmp_path):
    shutil.copytree(ROOT / "tests/projects/damaged/audit_correction", tmp_path, dirs_exist_ok=True)
    project, found = Project(tmp_path), generate_documents(300)
    assert project.table().set_index("id").labels["generated-216"] == ["account"]
    work_through(project, dict(zip(found.ids, found.labels, strict=True)))
    assert project.status().promise == "certified" and len(project.counts()) == 9


def test_a_backup_after_a_kill_is_whole(folder, tmp_path_factory):
    for seed in range(3):
        process, pipe = launched(folder, 3 * seed + 1)
        acknowledged = pipe.recv()
        time.sleep(0.01 * seed), process.kill(), process.join()
        restored = tmp_path_factory.mktemp("restored")
        Project(folder).backup(restored / "project.db")
        check(restored, acknowledged)
        assert Project(restored).table().equals(Project(folder).table())
    with pytest.raises(FileExistsError, match="is a project"):
        Project(folder).backup(restored / "project.db")
    with pytest.raises(ValueError, match="own file"):
        Project(folder).backup(folder / "project.db")


def test_an_upgraded_database_has_the_tables_of_a_new_one(folder, tmp_path):
    def shape(folder):
        Project(folder)
        query = """select m.name, c.name from sqlite_master m
            left join pragma_table_info(m.name) c order by 1, 2"""
        with sqlite3.connect(folder / "project.db") as database:
            return database.execute(query).fetchall()

    old = shutil.copytree(ROOT / "tests/projects/v1/certified", tmp_path / "old")
    assert shape(old) == shape(folder) and not (old / "project.db").stat().st_mode & 0o077


def test_an_old_project_that_cannot_be_written_is_still_read(tmp_path, monkeypatch):
    old = shutil.copytree(ROOT / "tests/projects/v1/certified", tmp_path / "old")
    before = (old / "project.db").read_bytes()
    monkeypatch.setattr("os.access", lambda *_: False)
    project = Project(old)
    assert "could not draw" in " ".join(project.certificate().split())
    with pytest.raises(OSError, match="readonly"):
        project.record(["00001"], [[]])
    assert (old / "project.db").read_bytes() == before
