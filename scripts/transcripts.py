"""Seeded transcripts of a pile, a stream and the loose commands: python -m scripts.transcripts OUT.

Write them before and after a change that should alter nothing, and compare the two folders.
"""

import os
import re
import shlex
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd
from click.testing import CliRunner

import conformal_text as ct
from conformal_text._cli.cli import commands
from conformal_text._sheets.sheet import VERDICT

OLD, NEW = ct.generate_documents(700), ct.generate_documents(1500, random_state=1)
TRUTH = {f"n{i}": labels for i, labels in enumerate(NEW.labels)}
LABELS = sorted(set().union(*OLD.labels))


def worked(project: ct.Project, truth: Callable[[str], list[str]]) -> Iterator[object]:
    """Every third guess is confirmed unread."""
    while batch := project.next(30):
        yield list(zip(batch.ids, batch.suggestions, batch.others, batch.audits, strict=True))
        cards = enumerate(zip(batch.ids, batch.suggestions, strict=True))
        project.record(batch.ids, [s if s and i % 3 == 0 else truth(id) for i, (id, s) in cards])
        yield vars(project.status())
    yield from (project.table().to_csv(), project.counts().to_csv())


def pile() -> Iterator[object]:
    project = ct.Project.create("pile", LABELS, pile=True, model=ct.LinearText(), random_state=0)
    project.add(NEW.texts[:900], list(TRUTH)[:900])
    yield from worked(project, TRUTH.get)
    yield project.certificate()
    project.add(NEW.texts, list(TRUTH))
    project.relabel({"login": "account"})
    yield from worked(project, lambda id: [x.replace("login", "account") for x in TRUTH[id]])
    yield project.certificate()


def changing_pile() -> Iterator[object]:
    """Labels come late and are split, some texts repeat, and the user stops early."""
    early = [name for name in LABELS if name != "refund"]
    project = ct.Project.create("changing", early, pile=True, model=ct.LinearText(), random_state=1)
    project.add(NEW.texts[:800], list(TRUTH)[:800])
    project.add(NEW.texts[:60], [f"n{i} again" for i in range(60)])

    def truth(id: str) -> list[str]:
        return [name for name in TRUTH[id.split()[0]] if name in project.labels]

    for _ in range(4):
        batch = project.next(30)
        project.record(batch.ids, map(truth, batch.ids))
    project.add_labels(["refund"]), project.split("billing", ["billing", "fees"])
    for _ in range(3):
        yield (batch := project.next(30)).to_frame().to_csv()
        project.record(batch.ids, map(truth, batch.ids))
    yield project.forecast().to_csv()
    project.finish(80)
    yield from worked(project, truth)
    project.audit_more(50)
    yield from worked(project, truth)


def stream() -> Iterator[object]:
    project = ct.Project.create("stream", LABELS, model=ct.LinearText(), random_state=0)
    project.add(OLD.texts, labels=OLD.labels, sample=True)
    project.add(NEW.texts[:500], list(TRUTH)[:500])
    yield from worked(project, TRUTH.get)
    project.add(NEW.texts, list(TRUTH))
    yield from worked(project, lambda id: [*TRUTH[id][1:], "login"])  # which breaks the promise


def run(line: str) -> str:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ct.ConformalWarning)
        result = CliRunner().invoke(commands, shlex.split(line), catch_exceptions=False)
    return "\n".join([f"$ {line}", result.output, *(str(one.message) for one in caught)])


def loose_commands() -> Iterator[object]:
    old = OLD.to_frame()
    old.assign(labels=old.labels.map(";".join)).to_csv("old.csv", index=False)
    pd.DataFrame({"id": list(TRUTH), "text": NEW.texts}).to_csv("new.csv", index=False)
    yield run("train old.csv -o model.ctm")
    yield run("predict model.ctm new.csv -o sheet.csv --triage --audit 0.3 --seed 0")
    sheet = pd.read_csv("sheet.csv", keep_default_na=False)
    yield sheet.drop(columns="record").to_csv()
    typed = sheet.id.map(TRUTH).map("; ".join).where(sheet.action != "filed", "")
    sheet.assign(**{VERDICT: typed}).to_csv("sheet.csv", index=False)
    yield run("monitor model.ctm sheet.csv")
    yield run("calibrate model.ctm sheet.csv -o again.ctm")
    yield run("train old.csv sheet.csv -o next.ctm")
    yield run("train old.csv sheet.csv -o next.ctm --calibration-size 100")
    yield run("project init loose --labels-of old.csv --model linear")
    yield run("project record loose sheet.csv --who first")
    yield run("project export loose --format csv")


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as room:
        os.chdir(room)
        for steps in (pile, changing_pile, stream, loose_commands):
            text = "\n".join(map(str, steps()))
            (target / f"{steps.__name__}.txt").write_text(re.sub(r"\d{4}-\d\d-\d\d", "DATE", text))
        os.chdir(target)
