"""Choosing the work, stopping early, and the counts and the report that come of it."""

import re

import numpy as np
import pandas as pd
import pytest
from conftest import rows_of, run
from test_page import is_accessible
from test_pile import DOCUMENTS, LABELS, TRUTH, attempts, pile, until_the_audit  # noqa: F401

from benchmarks.certificates import KINDS, one_hard_pile
from benchmarks.coders import by_sheets
from benchmarks.counts import redrawn
from benchmarks.working import judged, work_through
from conformal_text import LinearText, Project

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")
MARKUP = "<b>=1+1</b>"
REGIONS = np.random.default_rng(0).choice(
    ["north", "south", MARKUP], len(DOCUMENTS), p=[0.6, 0.37, 0.03]
)


def test_the_forecast_falls_as_limits_loosen_and_set_limits_follows_it(pile):  # noqa: F811
    work_through(pile, TRUTH, most=60)
    forecast = pile.forecast().set_index("max_error").readings
    assert forecast[0.02] > forecast[0.1] > forecast[0.3] > 0
    pile.set_limits(0.3, 0.7)
    assert work_through(pile, TRUTH) < 2 * forecast[0.3] + 20
    assert 0.05 < pile.status().certified_error <= 0.3 and pile.status().certified_recall >= 0.7
    pile.set_limits(0.1, 0.9)
    assert not pile.status().done and pile.status().certified_error > 0.1
    work_through(pile, TRUTH)
    assert pile.status().certified_error <= 0.1 and not judged(pile, TRUTH)["wrong_certificate"]


def test_finish_certifies_what_it_sees_and_audit_more_tightens_that(pile):  # noqa: F811
    with pytest.raises(ValueError, match="no model yet"):
        pile.finish()
    work_through(pile, TRUTH, most=60), pile.next(20), pile.finish(50)
    assert work_through(pile, TRUTH) <= 70 and attempts(pile)[-1].progress.readings >= 50
    first, wide = pile.status(), pile.counts()
    assert first.done and first.certified_error > 0.05 and "stopped before" in first.terms
    pile.audit_more(200)
    assert work_through(pile, TRUTH) == 200
    second, narrow = pile.status(), pile.counts()
    assert (
        second.certified_error < first.certified_error
        and second.certified_recall > first.certified_recall
    )
    assert (narrow.high - narrow.low).sum() < 0.6 * (wide.high - wide.low).sum()
    assert not judged(pile, TRUTH)["wrong_certificate"]


def test_hard_piles_are_seldom_certified_wrongly():
    runs = [one_hard_pile(kind, seed) for kind in KINDS for seed in range(2)]
    assert sum(run["wrong_certificate"] for run in runs) <= 2


def test_about_five_sheets_will_do():
    found = by_sheets(DOCUMENTS, LABELS, 0)
    assert found["sheets"] <= 6 and not found["wrong_certificate"]


def test_counts_cover_every_label(pile):  # noqa: F811
    work_through(pile, TRUTH)
    found = redrawn(pile, TRUTH, 200, with_peer=False)["ours"]
    assert found["covered"] >= 0.9 and found["worst"] >= 0.85


def test_a_certificate_opens_plainly_and_names_what_came_after_it(pile):  # noqa: F811
    work_through(pile, TRUTH)
    opening = " ".join(pile.certificate().split("\n\n")[0].split())
    status = pile.status()
    assert opening.startswith("In short. At most") and f"{status.n_readings} readings" in opening
    parts = re.search(r"people read (\d+), and the model labelled ([\d,]+)", opening).groups()
    assert sum(int(part.replace(",", "")) for part in parts) == status.n_documents
    filed = pile.table().query("source == 'model'").id.iloc[0]
    pile.record([filed], [[LABELS[-1]]])
    assert filed in pile.certificate() and filed in str(pile.status())
    pile.add(["one more"], ["late"])
    assert "1 document came later" in " ".join(str(pile.status()).split())


@pytest.fixture(scope="module", params=[True, False], ids=["pile", "stream"])
def grouped(request, tmp_path_factory):
    levels = {"max_error": 0.1, "min_recall": 0.9, "random_state": 0}
    labels = dict.fromkeys(LABELS, MARKUP)
    project = Project.create(
        tmp_path_factory.mktemp("p"), labels, pile=request.param, model=LinearText(), **levels
    )
    project.add(
        [f"{text} {MARKUP}" for text in DOCUMENTS.texts], DOCUMENTS.ids, columns={"region": REGIONS}
    )
    work_through(project, TRUTH)
    return project


def test_counts_by_group(grouped):
    counts = grouped.counts(by="region")
    assert list(counts) == ["region", "label", "count", "share", "low", "high", "by_hand"]
    true = [
        sum(row.label in own for own in DOCUMENTS[row.region == REGIONS].labels)
        for row in counts.itertuples()
    ]
    assert np.mean((counts.low <= true) & (true <= counts.high)) >= 0.9
    assert np.allclose(
        counts.share * [np.sum(name == REGIONS) for name in counts.region],
        counts["count"],
        atol=1,
    )
    assert (
        rows_of(["project", "counts", str(grouped.folder), "--by", "region", "--json"])[0][0][
            "region"
        ]
        == MARKUP
    )
    with pytest.raises(ValueError, match="yours are 'region'"):
        grouped.counts(by="wave")


def test_the_report_stands_alone_and_keeps_users_words_as_text(grouped, tmp_path, browser):
    grouped.report(tmp_path / "report.html", by=["region"])
    run(
        ["project", "report", str(grouped.folder), "-o", str(tmp_path / "r.xlsx"), "--by", "region"]
    )
    page, requests = browser.new_page(viewport={"width": 380, "height": 700}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri()), is_accessible(page)
    assert len(requests) == 1 and page.locator("b").count() == 0
    assert page.locator("blockquote").count() == 3 * (len(LABELS) - 1)
    assert "By region" in page.inner_text("main") and MARKUP in page.inner_text("blockquote")
    sheets = pd.read_excel(tmp_path / "r.xlsx", sheet_name=None, engine="openpyxl")
    total = sheets["intervals"].query("group == 'Total'").set_index("topic").share
    assert np.allclose(total[grouped.labels], grouped.shares().share)
    assert MARKUP in set(sheets["intervals"].group)


def test_stopping_by_commands(pile):  # noqa: F811
    work_through(pile, TRUTH, most=60)
    folder = str(pile.folder)
    assert len(rows_of(["project", "forecast", folder, "--json"])[0]) == 7
    assert "at most 20%" in run(["project", "set-limits", folder, "--max-error", "0.2"]).stdout
    assert "finished audit" in run(["project", "audit-more", folder], 1).stderr
    run(["project", "finish", folder, "-n", "30"]), work_through(pile, TRUTH)
    run(["project", "audit-more", folder, "-n", "10"])
    assert work_through(pile, TRUTH) == 10 and pile.status().done
