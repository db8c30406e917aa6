"""A language model's first reading, against a server that replays answers and misbehaves."""

import json
import socket
import subprocess
import sys
import time
import urllib.request
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from chat_server import chat_server, completion, labelled, text_in
from conftest import run
from test_headlines import need

from benchmarks import corpora
from benchmarks.first_reading import with_answers_of
from benchmarks.working import finished, judged, new_pile, one_pile, work_through
from conformal_text import LinearText, Project, generate_documents
from conformal_text._coding import topics

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")
DOCUMENTS = generate_documents(700, random_state=5)
TRUTH = dict(zip(DOCUMENTS.ids, DOCUMENTS.labels, strict=True))
BY_TEXT = dict(zip(DOCUMENTS.texts, DOCUMENTS.labels, strict=True))
LABELS = {name: f"about {name}" for name in sorted(set().union(*DOCUMENTS.labels))}
ERROR = {"error": {"message": "no"}}


def truthful(request):
    return labelled(BY_TEXT[text_in(request)])


def started(folder, n=60, **options):
    project = Project.create(
        folder, LABELS, **{"pile": True, "model": LinearText(), "random_state": 0} | options
    )
    project.add(DOCUMENTS.texts[:n], DOCUMENTS.ids[:n])
    return project


def stored(project, id):
    store = project._store
    (labels,) = store.answers.of(store.documents.find(id).key, 1)
    return None if labels is None else store.book.names(labels)


def test_recorded_answers_give_the_readings_of_a_column_through_passing_errors(tmp_path):
    table, (documents, labels) = need(corpora.survey, "app reviews"), corpora.pile("app reviews")
    keys = table.text.map(lambda text: " ".join(text.casefold().split()))
    answers = table.gpt_4o_1.groupby(keys).transform("first").replace("", "Neutral")
    by_text, calls, paid = dict(zip(table.text, answers, strict=True)), Counter(), Counter()

    def replay(request):
        calls[text := text_in(request)] += 1
        if calls[text] == 1 and len(text) % 7 < 2:
            return (429, 503)[len(text) % 7], ERROR
        paid[text] += 1
        return labelled(by_text[text].split(";"))

    project, truth = new_pile(tmp_path, documents, labels, LinearText(), 0, 0.3)
    with chat_server(replay) as (url, _):
        first = project.ask(url, "replayed", max_tokens=30_000)
        assert 0 < first.n_tokens <= 30_000 and first.n_left and "cap on tokens" in str(first)
        assert project.ask(url, "replayed").n_left == project.ask(url, "replayed").n_tokens == 0
    assert set(paid.values()) == {1} and len(paid) == keys.nunique()
    assert all(project.next(20).suggestions)
    work_through(project, truth)
    as_column = one_pile(documents, labels, LinearText(), 0, 0.3, answers={"gpt": answers})
    assert judged(project, truth)["readings"] == as_column["readings"]
    assert "'replayed'" in project.certificate()


def test_useless_and_hostile_answers_break_no_certificate():
    need(corpora.survey, "app reviews")
    runs = [with_answers_of(kind, seed=0) for kind in ("useless", "hostile")]
    assert not any(run["wrong_certificate"] for run in runs)


def test_a_bad_reply_is_no_answer_and_is_not_paid_for_twice(tmp_path):
    replies = [
        completion('{"labels": []}', refusal="I cannot"),
        completion('{"labels": ["refund"]}', "length"),
        completion('{"labels": ["refund"]}', "content_filter"),
        completion(""),
        completion(None),
        completion("It is about a refund."),
        completion('{"labels": "refund"}'),
        labelled(["vibes"]),
        (500, ERROR),
        (400, ERROR),
        (200, {"choices": []}),
        (307, {}),
        labelled([]),
        labelled(["Refund", "vibes"]),
        completion('<think>{"labels": []}</think>```json\n{"labels": ["login"]}\n```'),
    ]
    project = started(tmp_path, 0)
    project.add([*(f"text {k}" for k in range(len(replies))), "a"], range(len(replies) + 1))
    with chat_server(lambda r: replies[int(text_in(r)[5:] or -1)]) as (url, requests):
        found = project.ask(url, "small")
        assert (found.n_answers, found.n_unusable, found.n_left) == (4, 8, 4)
        assert found.invented == {"vibes": 2} and "vibes" in str(found)
        assert [stored(project, str(k)) for k in range(15)] == [None] * 12 + [
            [],
            ["refund"],
            ["login"],
        ]
        assert {request["path"] for request in requests} == {"/v1/chat/completions"}
        requests.clear(), (replies := [labelled(["login"])] * 15)
        assert project.ask(url, "small").n_answers == len(requests) == 4
        assert project.ask(url, "small", again=True).n_answers == 8


@pytest.mark.parametrize("refused", ["response_format", "max_tokens"])
def test_a_server_that_refuses_a_field_is_asked_without_it(tmp_path, refused):
    project = started(tmp_path)
    with chat_server(lambda r: (400, ERROR) if refused in r else truthful(r)) as (url, requests):
        assert project.ask(url, "small").n_answers == 60 and len(requests) <= 62
    assert requests[0]["response_format"]["json_schema"]["schema"]["properties"]["labels"]["items"][
        "enum"
    ] == list(LABELS)


@pytest.mark.parametrize(
    ("status", "cause"), [(401, "CONFORMAL_TEXT_API_KEY"), (404, "model's name")]
)
def test_a_wrong_key_or_model_stops_at_once_and_the_key_stays_secret(
    tmp_path, monkeypatch, status, cause
):
    monkeypatch.setenv("CONFORMAL_TEXT_API_KEY", "very-secret")
    project = started(tmp_path)
    with chat_server(lambda r: (status, {"error": {"message": r["key"]}})) as (url, requests):
        said = run(
            ["project", "ask", str(tmp_path), "--url", url, "--model", "m", "--yes"], 1
        ).stderr
    assert cause in said and "very-secret" not in said and "60 calls" in said
    assert [request["key"] for request in requests] == ["Bearer very-secret"]
    assert "language model" not in str(project.status())
    with chat_server(truthful) as (url, _):
        project.ask(url, "m")
    assert b"very-secret" not in (tmp_path / "project.db").read_bytes()


def test_nothing_goes_to_another_computer_unless_the_user_agrees(tmp_path, monkeypatch):
    monkeypatch.setattr("conformal_text._coding.asking.Chat", lambda *_: pytest.fail("it was sent"))
    started(tmp_path)
    line = ["project", "ask", str(tmp_path), "--url", "https://models.example/v1", "--model", "m"]
    said = run(line, 1, input="n\n").stderr
    assert "at models.example, and to wherever" in said and "tokens" in said


def test_no_example_audits_and_no_auditor_sees_an_answer(tmp_path):
    project = started(tmp_path, 700)
    work_through(project, TRUTH), project.audit_more(20)
    drawn = {one.text for one in project._store.decisions.all_draws()}
    with chat_server(truthful) as (url, requests):
        project.ask(url, "small")
    system, *examples, last = requests[0]["messages"]
    assert "about refund" in system["content"] and last["role"] == "user" and len(examples) >= 4
    assert not drawn & {json.loads(message["content"])["text"] for message in examples[::2]}
    batch = project.next(20)
    assert all(batch.audits) and not any(batch.suggestions) and not any(batch.others)


def test_a_changed_codebook_asks_again_only_when_told_and_remove_erases_answers(tmp_path):
    project = started(tmp_path)
    with chat_server(truthful) as (url, requests):
        project.ask(url, "small", runs=2), project.describe({"login": "cannot get in"})
        assert project.ask(url, "small", runs=2).n_answers == 0 and len(requests) == 120
        assert project.ask(url, "small", runs=2, again=True).n_answers == 120
    project.remove(DOCUMENTS.ids[:10])
    assert project._store.answers.n_texts() == 50


def test_a_stream_files_only_what_was_asked(tmp_path):
    project = started(tmp_path, 0, pile=False, max_error=0.1, min_recall=0.9)
    project.add(DOCUMENTS.texts[:400], DOCUMENTS.ids[:400], DOCUMENTS.labels[:400], sample=True)
    project.add(DOCUMENTS.texts[400:600], DOCUMENTS.ids[400:600])
    with chat_server(truthful) as (url, _):
        project.ask(url, "small")
    work_through(project, TRUTH)
    filed = project.status().n_filed
    assert filed > 150 and finished(project, TRUTH)["table_error"] < 0.05
    project.add(DOCUMENTS.texts[600:], DOCUMENTS.ids[600:]), work_through(project, TRUTH)
    assert project.status().n_filed == filed


def test_topics_are_suggested_named_and_later_sought_among_the_rest(tmp_path, monkeypatch):
    monkeypatch.setattr(topics, "has_encoders", lambda: False)
    project = Project.create(tmp_path, pile=True, model=LinearText(), random_state=0)
    project.add(DOCUMENTS.texts, DOCUMENTS.ids)
    found = project.suggest_labels(8)
    assert list(found)[:4] == ["name", "words", "examples", "count"] and found.name.is_unique
    alike = [set.intersection(*(set(BY_TEXT[text]) for text in own)) for own in found.examples]
    assert len(set().union(*alike)) >= 6 and set(found.named_by) == {""}
    with chat_server(lambda _: completion('{"name": "Money", "description": "d"}')) as (url, _):
        assert set(project.suggest_labels(3, url=url, model="small").named_by) == {"small"}
    project.add_labels(["refund"])
    project.record(
        DOCUMENTS.ids[:200], [[x for x in row if x == "refund"] for row in DOCUMENTS.labels[:200]]
    )
    later = project.suggest_labels(5)
    assert not any("refund" in BY_TEXT[text] for text in np.concatenate(later.examples))
    assert "about" in run(["project", "suggest-labels", str(tmp_path), "-n", "3"]).stdout


@pytest.mark.slow
def test_the_protocol_against_a_real_server(tmp_path):
    """It needs the package accelerate, which `transformers serve` loads its model with."""
    model = "HuggingFaceTB/SmolLM2-135M-Instruct"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    line = [Path(sys.executable).with_name("transformers"), "serve", model, "--host", "127.0.0.1"]
    project = started(tmp_path, 45)
    project.record(DOCUMENTS.ids[:40], DOCUMENTS.labels[:40])
    with subprocess.Popen([*line, "--port", str(port)]) as server:
        try:
            for _ in range(120):
                with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
                    break
                time.sleep(1)
            print(found := project.ask(f"http://127.0.0.1:{port}/v1", model, max_tokens=6000))
        finally:
            server.terminate()
    assert found.n_answers > 0 and found.n_tokens > 0 and "cap on tokens" in found.trouble
