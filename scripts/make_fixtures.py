"""Write a tiny saved model of each kind, with its answers, and a project of each kind.

Existing fixtures stand for users' files, so they are never overwritten.
"""

import itertools
import json
import os
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import conformal_text as ct
from conformal_text._engine.saving import VERSION
from conformal_text._sheets.sheet import VERDICT
from conformal_text._store import schema
from scripts.own_model import OwnWords

MODELS = Path(__file__).resolve().parent.parent / "tests/models"


def tiny_encoder(folder: str | Path, more_words: Iterable[str] = ()) -> str:
    """Save an untrained encoder that knows the generated corpus's words, and `more_words`."""
    import tokenizers
    import torch
    import transformers

    words = sorted({word for text in ct.generate_documents(500).texts for word in text.split()})
    ids = {word: i for i, word in enumerate(["[PAD]", "[UNK]", *words, *more_words])}
    splitter = tokenizers.Tokenizer(tokenizers.models.WordLevel(ids, "[UNK]"))
    splitter.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=splitter, pad_token="[PAD]")
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "max_position_embeddings": 32}
    layers = {"num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = transformers.BertConfig(vocab_size=len(ids), **sizes, **layers)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


def kinds(encoder: str) -> dict[str, dict[str, Any]]:
    """The arguments of one classifier per kind."""
    linear = ct.LinearText(max_features=200)
    cnn = ct.TextCNN(20, embedding_size=16, n_filters=4, hidden_size=16, learning_rate=0.01)
    pipeline = make_pipeline(TfidfVectorizer(), OneVsRestClassifier(LogisticRegression(C=30)))
    return {
        "linear": {"model": linear},
        "grouped": {"model": linear, "mondrian": "cardinality", "max_labels": 3},
        "cnn": {"model": cnn, "measure": ct.PowerMeasure()},
        "ecoc": {"model": ct.ECOCClassifier(linear, 5), "measure": ct.ECOCMeasure("soft")},
        "ensemble": {"model": ct.Ensemble([linear, cnn]), "measure": ct.MahalanobisMeasure()},
        "transformer": {"model": ct.TransformerText(encoder)},
        "windows": {"model": ct.TransformerText(encoder, max_length=5)},
        "pipeline": {"model": pipeline},
        "margins": {"model": LinearSVC()},
        "described": {"model": ct.DescribedText(encoder)},
        "advised": {"model": ct.Advised(linear)},
        "own": {"model": OwnWords()},
        "folds": {"model": linear, "cv": 3, "smoothed": True, "min_label_count": 2},
    }


PROBABILITIES = np.array(
    [[0.99, 0.01, 0.02], [0.6, 0.5, 0.1], [0, 0, 1], [0.1, 0.1, 0.1], [1, 1, 0]]
)
TEXTS = ["refund my invoice", "parcel late and broken", "password reset", "cancel plan", ""]


def as_read_by(model: Any, texts: list[str]) -> list[str]:
    """The texts, with their own words as a language model's answers if the model needs some."""
    if isinstance(model.model, ct.Advised):
        return ct.with_answers(texts, [text.split() for text in texts])
    return texts


def answers(model: Any) -> dict[str, Any]:
    """Something from every part of a fitted estimator."""
    documents = (
        PROBABILITIES if isinstance(model, ct.LabelSetPredictor) else as_read_by(model, TEXTS)
    )
    groups = model.engine_.calibration.groups and ["a", "b", "a", "b", "a"]
    forced = model.predict_forced(documents, groups=groups)
    found = {
        "probabilities": model.predict_proba(documents)[:, :8].tolist(),
        "labels": forced.labels,
        "confidence": forced.confidence.tolist(),
        "sizes": model.predict_sets(documents, 0.2, groups=groups).sizes.tolist(),
        "accepted": model.route(documents, 0.2, 0.8).accepted.tolist(),
        "lists": model.predict_labels(documents, 0.9),
        "drift": model.check_drift(documents).p_value,
    }
    if model.engine_.rows is not None:
        by_label = model.route_labels(documents, 0.2, 0.8, 0.8)
        found |= {"applied": by_label.applied, "to_check": by_label.to_check}
        triage = model.triage(documents, 0.2, 0.8, 0.8)
        found |= {"filed": triage.filed.tolist(), "guesses": triage.labels}
    return found


def fitted(encoder: str) -> Iterator[tuple[str, Any]]:
    train = ct.generate_documents(300)
    for name, arguments in kinds(encoder).items():
        groups = ["a", "b"] * 150 if name == "grouped" else None
        model = ct.ConformalTextClassifier(**arguments, random_state=0)
        yield name, model.fit(as_read_by(model, train.texts), train.labels, groups=groups)
    many = [
        [*row, f"code {i}", *(f"part {7 * i + k}" for k in range(7))]
        for i, row in enumerate(train.labels)
    ]
    taxonomy = {
        "label": ["billing", "refund"],
        "parent": ["money"] * 2,
        "description": ["", "pay back"],
    }
    model = ct.ConformalTextClassifier(
        ct.LinearText(max_features=5), taxonomy=taxonomy, calibration_size=30, random_state=0
    )
    yield "shortlist", model.fit(train.texts, many)
    words = sorted({word for text in train.texts for word in text.split()})
    names = [" ".join(pair) for pair in itertools.combinations(words[:50], 2)]
    many = [[*row, *names[4 * i : 4 * i + 4]] for i, row in enumerate(train.labels)]
    model = ct.ConformalTextClassifier(
        ct.DescribedText(encoder), calibration_size=30, random_state=0
    )
    yield "meanings", model.fit(train.texts, many)
    rng = np.random.default_rng(0)
    chances = rng.beta(0.1, 0.2, (2, 200, 3))
    labels = rng.random(chances.shape) < chances
    yield (
        "predictor",
        ct.LabelSetPredictor().fit(chances[0], labels[0]).calibrate(chances[1], labels[1]),
    )
    yield "upgraded", ct.load(MODELS / "v1/linear.ctm")


def stored_project(folder: Path, pile: bool) -> None:
    """One with a model, audits, a disagreement, changed labels and a sheet that is still out."""
    found = ct.generate_documents(330)
    truth = dict(zip(found.ids, found.labels, strict=True))
    labels = {"label": sorted(set().union(*found.labels)), "description": ["about it"] * 8}
    labels["parent"] = ["money" if x in ("billing", "refund") else "" for x in labels["label"]]
    model, levels = ct.LinearText(max_features=200), {"max_error": 0.2, "min_recall": 0.8}
    project = ct.Project.create(folder, labels, pile=pile, model=model, random_state=0, **levels)
    first = found[:160]
    project.add(first.texts, first.ids, first.labels, columns={"team": "a" * 160}, sample=True)
    project.add(found.texts[160:], found.ids[160:])
    batch = project.next(4)
    project.record(batch.ids, [truth[id] for id in batch.ids], who="first")
    project.record(batch.ids[:1], [[]], who="second")
    project.sheet(folder / "sheet.csv", 3)
    sheet = pd.read_csv(folder / "sheet.csv", dtype=str)
    sheet[VERDICT] = ["; ".join(truth[id]) for id in sheet.id]
    sheet.to_csv(folder / "sheet.csv", index=False)
    project.relabel({"login": "access"})
    project.export(folder / "table.jsonl")
    (folder / ".lock").unlink()


def add_questions(project: ct.Project, found: ct.Documents) -> dict[str, list[str]]:
    """A survey of two questions, with blank answers and a common one. Returns the true labels."""
    answers = {"Good?": found.texts[:250], "Bad?": found.texts[250:]}
    survey = pd.DataFrame({"id": range(250), "region": ["north", "south"] * 125, **answers})
    survey.loc[::10, "Good?"] = survey.loc[::4, "Bad?"] = ""
    survey.loc[1::10, "Good?"] = "Nothing"
    survey.to_csv("survey.csv", index=False)
    project.add_file("survey.csv", questions=list(answers))
    by_text, table = dict(zip(found.texts, found.labels, strict=True)), project.table()
    return {id: by_text.get(text, []) for id, text in zip(table.id, table.text, strict=True)}


def worked_project(folder: Path, stage: str) -> None:
    """One that was worked on from no labels, with its table and status at that stage."""
    found = ct.generate_documents(500)
    ids = [f"{number:05}" for number in range(len(found))]
    truth = dict(zip(ids, found.labels, strict=True))
    model, levels = ct.LinearText(max_features=200), {"max_error": 0.1, "min_recall": 0.9}
    labels, is_pile = sorted(set().union(*found.labels)), stage != "worked_stream"
    project = ct.Project.create(folder, labels, pile=is_pile, model=model, random_state=0, **levels)
    if stage == "shares":
        project.set_limits(margin=0.06)
    if stage in ("questions", "shares"):
        truth = add_questions(project, found)
    else:
        project.add(found.texts, ids)
    while batch := project.next(20):
        if stage == "sheet_out" and any(batch.suggestions):
            project.sheet(folder / "sheet.csv", 20)
            sheet = pd.read_csv(folder / "sheet.csv", dtype=str)
            sheet[VERDICT] = ["; ".join(truth[id]) for id in sheet.id]
            sheet.to_csv(folder / "sheet.csv", index=False)
            break
        project.record(batch.ids, [truth[id] for id in batch.ids], who="first")
        if stage == "mid_audit" and any(batch.audits):
            break
        if stage == "split" and project.status().n_reviewed >= 100:
            project.split("billing", ["billing", "fees"]), project.next(5)
            break
    project.export(folder / "table.jsonl")
    project.export(folder / "wide.jsonl", wide=True)
    (folder / "status.json").write_text(json.dumps(vars(project.status())) + "\n")
    (folder / ".lock").unlink()


if __name__ == "__main__":
    warnings.simplefilter("ignore", ct.ConformalWarning)
    target = MODELS / f"v{VERSION}"
    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as room:
        os.chdir(room)  # the encoder's folder is recorded, so it gets a relative name
        for name, model in fitted(tiny_encoder("encoder")):
            if not (target / f"{name}.ctm").exists():
                model.save(target / f"{name}.ctm")
                (target / f"{name}.json").write_text(json.dumps(answers(model)) + "\n")
        os.environ["USER"] = "maker"
        projects = MODELS.parent / f"projects/v{schema.VERSION}-{ct.__version__}"
        for kind in ("stream", "pile"):
            if not (folder := projects / kind).exists():
                stored_project(folder, pile=kind == "pile")
        stages = "certified", "mid_audit", "sheet_out", "worked_stream", "questions", "split"
        for stage in (*stages, "shares"):
            if not (folder := projects / stage).exists():
                worked_project(folder, stage)
        os.chdir(MODELS)
