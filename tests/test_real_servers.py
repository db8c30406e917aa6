"""Stand-ins on loopback for the ways in which real servers and networks fail."""

import os
import shutil
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import pytest
from chat_server import chat_server, completion, counting, labelled, text_in
from conftest import unavailable
from playwright.sync_api import expect
from test_asking import DOCUMENTS, TRUTH, started, stored, truthful
from test_page import opened, reviewing

from benchmarks.working import work_through
from conformal_text import Project
from conformal_text._web.background import Worker

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")


def words_in(request):
    return sum(len(message["content"].split()) for message in request["messages"])


@pytest.mark.parametrize(("context", "is_cut"), [(2051, True), (100_000, False)])
def test_a_prompt_that_the_server_cuts_stops_the_run_with_the_remedy(tmp_path, context, is_cut):
    project = started(tmp_path)
    project.describe({"login": "cannot get in " * 1500})
    with chat_server(lambda r: counting(truthful(r), min(words_in(r), context))) as (url, requests):
        if not is_cut:
            assert project.ask(url, "small").n_answers == 60
            return
        with pytest.raises(ValueError, match=r"only 2,051 tokens.*OLLAMA_CONTEXT_LENGTH"):
            project.ask(url, "small")
    assert len(requests) == 1 and project._store.answers.n_texts() == 0


def reasoning(needed):
    def reply(request):
        if request["max_tokens"] < needed:
            return counting(completion("", "length"), 100, request["max_tokens"])
        return counting(truthful(request), 100, needed)

    return reply


def test_a_reasoning_model_gets_room_and_its_real_cost_is_agreed_first(tmp_path):
    started(tmp_path)
    costs = []
    project = Project(tmp_path, confirm=lambda cost: costs.append(cost.sends) or len(costs) != 2)
    with chat_server(reasoning(3000)) as (url, _):
        trial = project.ask(url, "reasoner")
        assert (trial.n_answers, trial.n_left) == (5, 55) and "as a trial shows" in trial.trouble
        rest = project.ask(url, "reasoner")
    announced = int(costs[2].split("about ")[1].split()[0].replace(",", ""))
    assert len(costs) == 3 and rest.n_answers == 55 and 0.8 < announced / rest.n_tokens < 1.25


def test_a_run_stops_when_answers_do_not_come(tmp_path):
    project = started(tmp_path, 300)
    with chat_server(reasoning(10**6)) as (url, requests):
        with pytest.raises(ValueError, match=r"no answer in 5 calls.*cut off"):
            project.ask(url, "reasoner")
        assert len(requests) == 7
    with chat_server(lambda r: truthful(r) if len(seen) < 30 else completion("")) as (url, seen):
        found = project.ask(url, "small")
    assert "no answer in" in found.trouble and found.n_left > 200


def test_one_slow_call_does_not_put_off_the_stop(tmp_path):
    turns, has_run_on = count(), threading.Event()

    def reply(request):
        turn = next(turns)
        if turn == 10:
            has_run_on.wait(3)
        if turn == 100:
            has_run_on.set()
        return truthful(request) if turn < 10 else completion("")

    with chat_server(reply) as (url, requests):
        found = started(tmp_path, 300).ask(url, "small")
    assert "no answer in 20 calls" in found.trouble
    assert len(requests) == 300 - found.n_left < 100


def test_a_filtered_text_blocks_no_run(tmp_path):
    project, refusal = started(tmp_path), {"error": {"message": "no", "code": "content_filter"}}
    project.add(["kill", "odd"], ["filtered", "refused"])
    replies = {"kill": (400, refusal), "odd": (400, {"error": {"message": "no"}})}
    with chat_server(lambda r: replies.get(text_in(r)) or truthful(r)) as (url, _):
        found = project.ask(url, "small")
        project.add(DOCUMENTS.texts[60:70], DOCUMENTS.ids[60:70])
        assert project.ask(url, "small").n_answers == 10
    assert (found.n_answers, found.n_unusable, found.n_left) == (60, 1, 1)
    assert stored(project, "filtered") is None


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (
            (400, [{"error": {"message": "API key not valid."}}]),
            r"API key not valid.*Check the key",
        ),
        ((429, {"error": {"code": "insufficient_quota"}}), "no credit"),
        ((402, {"error": {"message": "pay"}}), "no credit"),
    ],
)
def test_a_wrong_key_or_an_empty_balance_takes_one_call(tmp_path, reply, said):
    with chat_server(lambda _: reply) as (url, requests), pytest.raises(ValueError, match=said):
        started(tmp_path).ask(url, "small")
    assert len(requests) == 1


def test_the_page_shows_a_run_after_a_reload_and_stops_it(browser, tmp_path):
    project = started(tmp_path, 700, max_error=0.1, min_recall=0.9)
    with (
        chat_server(lambda r: time.sleep(0.3) or labelled(["login"])) as (url, requests),
        reviewing(tmp_path, "--url", url, "--model", "slow") as (_, port),
    ):
        page = opened(browser, port)
        page.on("dialog", lambda dialog: dialog.accept())
        page.click("nav >> text=Overview"), page.click("#ask")
        expect(page.locator("#stop-asking")).to_be_visible(), page.reload()
        expect(page.locator("#ask-news")).to_contain_text(" of 700 calls")
        page.click("#stop-asking"), expect(page.locator("#ask-news")).to_contain_text("You stopped")
        assert f"{len(requests)} answer" in page.text_content("#ask-news") and len(requests) < 700
        work_through(project, TRUTH), page.reload()
        expect(page.locator("#promise")).to_have_text("certified")
        expect(page.locator("#ask")).to_be_hidden()


def test_no_failure_in_the_background_is_silent(tmp_path):
    worker = Worker(str(tmp_path), ())
    with pytest.raises(ValueError, match="ZeroDivisionError"):
        worker.call(divmod, 1, 0)


def test_a_downloaded_encoder_needs_no_hub(tmp_path):
    from huggingface_hub.constants import HF_HUB_CACHE

    calls = []

    class Refusing(BaseHTTPRequestHandler):
        def do_CONNECT(self):
            calls.append(self.path), self.send_response(403), self.end_headers()

    project = started(tmp_path / "p", 100, model=None)
    work_through(project, TRUTH, most=40)
    if project._store.terms.model_name != "DescribedText":
        unavailable(project._store.terms.model_note)
    name = "models--sentence-transformers--all-MiniLM-L6-v2"
    shutil.copytree(f"{HF_HUB_CACHE}/{name}", tmp_path / "hub" / name)
    script = "import sys, conformal_text as c; print(len(c.Project(sys.argv[1]).next(5)))"
    with ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        own = f"127.0.0.1:{proxy.server_port}"
        kept = {k: v for k, v in os.environ.items() if "proxy" not in k.lower() and k[:3] != "HF_"}
        kept |= {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_ENDPOINT": f"https://{own}"}
        line = [sys.executable, "-c", script, project.folder]
        done = subprocess.run(
            line, env=kept | {"HTTPS_PROXY": f"http://{own}"}, capture_output=True
        )
        proxy.shutdown()
    assert done.stdout.strip() == b"5" and calls == [], done.stderr
