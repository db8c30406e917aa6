"""What the site needs after Quarto has rendered it."""

import json
import re
import shutil
import tempfile
from pathlib import Path

from benchmarks.corpora import pile, survey
from benchmarks.working import work_through
from conformal_text import ConformalTextClassifier, LinearText, Project, generate_documents

SITE = Path("_docs")
WIDGET_SCRIPTS = re.compile(
    r"""<script src="https://[^"]*/(jquery|require)\.min\.js"[^>]*></script>"""
    r"""|<script[^>]*>define\('jquery'[^<]*</script>"""
)
SOURCE = re.compile(r'id="(source-[\w-]+)".*?</pre>', re.DOTALL)
METHOD = re.compile(r'(</a>    )(<span class="kw">def</span> (?:<span class="\w+">)?(\w+))')


def drop_widget_scripts() -> None:
    """Quarto adds them, from the web, to any page with HTML output. We have no widgets."""
    for page in SITE.rglob("*.html"):
        page.write_text(WIDGET_SCRIPTS.sub("", page.read_text(encoding="utf-8")), encoding="utf-8")


def mark_methods() -> None:
    """Give each method in a labelled cell an anchor, to which its API entry links."""

    def marked(cell: re.Match[str]) -> str:
        return METHOD.sub(rf'\1<span id="{cell[1]}-\3"></span>\2', cell[0])

    for page in SITE.rglob("*.html"):
        page.write_text(SOURCE.sub(marked, page.read_text(encoding="utf-8")), encoding="utf-8")


def index_qualified_names() -> None:
    """Let a search for a public name find its entry first: by an entry that holds nothing else."""
    path = SITE / "search.json"
    entries = json.loads(path.read_text(encoding="utf-8"))
    api = sorted((e for e in entries if e["href"].startswith("api/")), key=lambda e: e["title"])
    methods = {entry["section"] for entry in api if entry["section"].isidentifier()}
    for entry in api:
        title, section = entry["title"], entry["section"]
        if not section:  # a page that mentions a method would be put before that method
            entry["text"] = re.sub(
                "|".join(sorted(methods, key=len)[::-1]), "…", entry["text"], flags=re.I
            )
        if section in methods or not section:
            for name in [f"{title}.{section}", section] if section else [title]:
                exact = dict.fromkeys(("title", "section", "text"), name)
                entries.append(entry | exact | {"objectID": f"{title} {name}"})
    path.write_text(json.dumps(entries), encoding="utf-8")


def write_samples() -> None:
    """A classifier's report and a certificate, of generated tickets, for the guides to link to."""
    (SITE / "samples").mkdir(exist_ok=True)
    known, new = generate_documents(1500), generate_documents(600, random_state=1)
    classifier = ConformalTextClassifier(random_state=0).fit(known.texts, known.labels)
    classifier.evaluate(new.texts, new.labels).save_report(SITE / "samples/report.html")
    truth = dict(zip(known.ids, known.labels, strict=True))
    with tempfile.TemporaryDirectory() as folder:
        names, folder = sorted(set().union(*known.labels)), f"{folder}/Generated tickets"
        project = Project.create(folder, names, pile=True, model=LinearText(), random_state=0)
        project.add(known.texts, known.ids)
        while batch := project.next(20):
            project.record(batch.ids, [truth[id] for id in batch.ids], who="the true labels")
        project.certificate(SITE / "samples/certificate.html")


_NAMES = {
    "far_right_criticism": "Criticism of the far right",
    "global_inequality": "Global inequality",
    "global_issue": "Global issues",
    "nothing": "No concern",
    "old_age": "Old age",
    "other": "Other topics",
    "own_country": "Own country",
}


_COUNTRIES = {"DE": "Germany", "FR": "France", "GB": "UK", "JP": "Japan", "PL": "Poland"}


def write_survey_report(path: Path, quotations: list[str] | None = None) -> None:
    """The report on the concerns survey, in English, with its coder's labels for the cards."""
    try:
        answers, (_, codebook) = survey("concerns"), pile("concerns")
    except LookupError:  # the repository's copy quotes no answer, and so needs no corpus
        shutil.copy("nbs/samples/survey.html", path)
        return
    with tempfile.TemporaryDirectory() as room:
        table = answers[["id", "text_en", "country", "weight"]]
        file = f"{room}/concerns.csv"
        table.to_csv(file, index=False)
        terms = {"pile": True, "margin": 0.02, "model": LinearText(), "random_state": 0}
        project = Project.create(f"{room}/survey", codebook, **terms)
        project.add_file(file, text="text_en"), project.set_weight("weight")
        work_through(project, dict(zip(answers.id, answers.labels, strict=True)), 200)
        project.relabel(
            {name: name.replace("_", ", ").capitalize() for name in project.labels} | _NAMES
        )
        title = "People's concerns, wishes and injustices, in six countries"
        note = "The answers are from Adrien Fabre's survey (GPL-3.0), in machine translation."
        headings = {f"country={code}": name for code, name in _COUNTRIES.items()}
        project.report(
            path, by="country", title=title, quotations=quotations, headings=headings, note=note
        )


if __name__ == "__main__":
    drop_widget_scripts()
    mark_methods()
    index_qualified_names()
    write_samples()
    write_survey_report(SITE / "samples/survey.html")
