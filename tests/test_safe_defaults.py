"""Ordinary use erases no work, leaks no words and certifies nothing false."""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import pytest
from chat_server import chat_server, completion, labelled
from conftest import PROGRAM, run, write_csv
from test_pile import DOCUMENTS, LABELS, TRUTH, pile  # noqa: F401
from test_project import arrivals, started
from test_true_claims import broken  # noqa: F401

from benchmarks.working import finished, work_through
from conformal_text import LinearText, Project, generate_documents
from conformal_text._coding import topics
from conformal_text._models.encoder import Pretrained
from scripts.make_fixtures import tiny_encoder

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")


def open_files_in(folder):
    links = (os.path.realpath(path) for path in Path("/proc/self/fd").iterdir())
    mapped = Path("/proc/self/maps").read_text().split()
    return [path for path in (*links, *mapped) if path.startswith(str(folder))]


@on_linux
def test_no_file_stays_open(tmp_path, train):
    project = started(tmp_path / "p", train)
    write_csv(tmp_path / "new.csv", generate_documents(50, random_state=3), labelled=False)
    project.add_file(tmp_path / "new.csv"), project.sheet(tmp_path / "sheet.xlsx", 5)
    project.record_sheet(tmp_path / "sheet.xlsx"), project.export(tmp_path / "table.xlsx")
    project.backup(tmp_path / "backup.db"), project.status(), project.labels
    encoder = Pretrained.open(tiny_encoder(tmp_path / "encoder"))
    assert encoder.network is not None and open_files_in(tmp_path) == []


@on_linux
def test_a_killed_export_leaves_no_copy(pile, tmp_path_factory):  # noqa: F811
    room = tmp_path_factory.mktemp("temporary")
    names = {path.name for path in pile.folder.iterdir()}
    command = [PROGRAM, "project", "export", pile.folder, "--format", "csv"]
    places = os.environ | {"TMPDIR": str(room), "SQLITE_TMPDIR": str(room)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=places, pipesize=4096) as process:
        assert process.stdout.read(10).startswith(b"id,text")
        process.send_signal(signal.SIGKILL)
    assert list(room.iterdir()) == [] and {path.name for path in pile.folder.iterdir()} == names


def test_one_arrival_is_erased_after_saying_how_much_will_go(desk):
    project = started("p")
    for month, part in {"january": DOCUMENTS[:300], "february": DOCUMENTS[300:400]}.items():
        Path(month).mkdir(), write_csv(f"{month}/export.csv", part, labelled=month == "january")
        project.add_file(f"{month}/export.csv")
    assert project.arrivals().name.tolist() == ["export.csv (1)", "export.csv (2)"]
    assert "names several arrivals" in run("project remove p --file export.csv", 1).stderr
    assert "brought no documents" in run("project remove p --file march/export.csv", 1).stderr
    costs = []
    with pytest.raises(ValueError, match="Nothing was done"):
        Project("p", confirm=costs.append).remove(file="export.csv (1)")
    assert (costs[0].n_erased, costs[0].n_verdicts_erased) == (300, 300)
    said = run("project remove p --file february/export.csv").stderr
    assert said.index("erases 100 documents and 0 verdicts") < said.index("Erased 100")
    assert project.status().n_reviewed == project.status().n_documents == 300


def test_a_declined_change_leaves_no_trace(pile):  # noqa: F811
    work_through(pile, TRUTH)
    before, careful = vars(pile.status()), Project(pile.folder, confirm=lambda cost: False)
    with pytest.raises(ValueError, match="ends the certificate"):
        careful.add_labels(["praise"])
    careful.describe({"login": "cannot get in"})
    assert careful.labels == LABELS and vars(careful.status()) == before
    assert pile.add_labels(["praise"]).ends_certificate


def test_a_topic_has_no_word_that_one_person_wrote(tmp_path, monkeypatch):
    monkeypatch.setattr(topics, "has_encoders", lambda: False)
    project = started(tmp_path, pile=True)
    rant = [f"Mrs Quibblewick {'Quibblewick ' * k}was rude" for k in range(8)]
    survey = pd.DataFrame([["1", *rant]], columns=["id", *"abcdefgh"])
    survey.to_csv(tmp_path / "one.csv", index=False)
    project.add_file(tmp_path / "one.csv", questions=list("abcdefgh"))
    project.add(DOCUMENTS.texts[:60], columns={"question": ["a"] * 60})
    with chat_server(lambda _: completion('{"name": "x", "description": ""}')) as (url, requests):
        found = project.suggest_labels(12, url=url, model="small")
    assert "Quibblewick" in str(found.examples.tolist())
    assert "quibblewick" not in f"{found.words.tolist()} {requests}".lower()


def test_even_a_local_server_is_named_and_asked_for_and_gets_no_key_of_openais(pile, monkeypatch):  # noqa: F811
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-openai")
    with chat_server(lambda _: labelled(["login"])) as (url, requests):
        for command in ("ask", "suggest-labels"):
            line = ["project", command, str(pile.folder), "--url", url, "--model", "big-cloud"]
            said = run(line, 1, input="n\n").stderr
            assert "big-cloud at 127.0.0.1" in said and "this computer" not in said and not requests
        pile.ask(url, "big-cloud", max_tokens=2000)
    assert requests and not any("meant-for-openai" in request["key"] for request in requests)


@pytest.mark.parametrize("is_pile", [True, False])
@pytest.mark.parametrize("slip", range(3))
def test_one_slip_on_a_common_text_spoils_one_row(tmp_path, is_pile, slip):
    project, shown = started(tmp_path, pile=is_pile), 0
    project.add([*DOCUMENTS.texts[:400], *["money back"] * 100], range(500))
    truth = dict(
        zip(map(str, range(500)), DOCUMENTS.labels[:400] + [["refund"]] * 100, strict=True)
    )
    while batch := project.next(40):
        verdicts = [truth[id] for id in batch.ids]
        if "money back" in batch.texts:
            place = batch.texts.index("money back")
            assert shown == 0 or (batch.audits[place] and not batch.suggestions[place])
            verdicts[place] = ["login"] if shown == slip else verdicts[place]
            shown += 1
        project.record(batch.ids, verdicts)
    common = project.table()[400:]
    assert shown == (3 if slip < 2 else 2)
    assert sum(labels != ["refund"] for labels in common.labels) == (slip < 2)


def test_a_common_text_holds_the_certificate_up_also_after_a_correction(tmp_path):
    project = started(tmp_path, pile=True)
    project.add(["economy"] * 30, range(30))
    project.record(first := project.next(1).ids, [["billing"]])
    assert project.status().promise != "certified" and "further reading" in str(project.status())
    project.record(project.next(1).ids, [["billing"]])
    assert "No single reading decides 5 documents" in " ".join(project.certificate().split())
    project.record(first, [["refund"]])
    assert project.status().promise != "certified"
    project.record(project.next(1).ids, [["refund"]])
    assert project.status().done and project.counts().set_index("label").low["refund"] == 29


@pytest.mark.parametrize("is_ended", [False, True])
def test_the_projects_own_table_audits_nothing(pile, is_ended):  # noqa: F811
    work_through(pile, TRUTH)
    table = pile.table()
    if is_ended:
        pile.add(["one more"], ["late"], [[]])
    pile.add(table.text, table.id, table.labels)
    is_ended or pile.audit_more(100)
    assert work_through(pile, TRUTH | {"late": []}) >= 30
    found = finished(pile, TRUTH | {"late": []})
    assert 0 < found["table_error"] <= pile.status().certified_error


def test_labelled_rows_calibrate_only_as_a_declared_sample(desk, train):
    project = started("p")
    clear = [i for i, labels in enumerate(train.labels) if len(labels) == 1]
    write_csv("clear.csv", train[clear]), run("project add p clear.csv")
    arrivals(project, 100, 1)
    assert all(project.next(30).audits) and not Path("p/model.ctm").exists()
    run("project add p clear.csv --sample"), project.next(60)
    assert project.status().n_filed > 0
    assert "no random sample" in run("project add p new.csv --sample", 1).stderr


def test_a_broken_stream_sends_people_to_its_doubtful_rows(broken, tmp_path):  # noqa: F811
    project, truth = broken
    work_through(project, truth, 200)
    status = project.status()
    assert status.work_left == status.n_doubtful > 100 and "doubtful rows" in status.advice
    project.report(tmp_path / "report.html")
    assert 'class="opening">The model labelled' in (tmp_path / "report.html").read_text()
    run(["project", "read-doubtful", str(project.folder)]), work_through(project, truth, 500)
    assert project.status().n_doubtful == 0


def test_the_certificate_tells_only_of_what_its_model_had(pile):  # noqa: F811
    work_through(pile, TRUTH)
    before = pile.certificate()
    with chat_server(lambda _: labelled(["login"])) as (url, _):
        assert pile.ask(url, "late", max_tokens=2000).n_answers
    assert pile.certificate() == before


def test_a_first_verdict_is_no_correction(pile):  # noqa: F811
    work_through(pile, TRUTH, most=60)
    with tempfile.TemporaryDirectory() as room:
        pile.sheet(f"{room}/out.csv", 5)
        out = list(pd.read_csv(f"{room}/out.csv", dtype=str).id)
    while not set(out) & set((batch := pile.next(20)).ids):
        pile.record(batch.ids, [TRUTH[id] for id in batch.ids])
    pile.record(out, [[LABELS[-1]]] * 5)
    assert pile.status().done and "corrected after" not in pile.certificate()


def test_agreement_counts_second_opinions_on_copies(tmp_path):
    project = Project.create(tmp_path, ["a", "b"], pile=True, model=LinearText(), random_state=0)
    project.add([f"answer number {k}" for k in range(30)] * 4, range(120))
    while batch := project.next(50):
        project.record(batch.ids, [["a"]] * len(batch), who="first")
    sample = project.agreement_sample(30)
    project.record(sample.ids, [["b"]] * 30, who="second", second=True)
    assert project.agreement().n == project.status().n_disagreements == 30
