"""Write a tiny saved model of each kind, with its answers, for the current format version.

Existing fixtures stand for users' files, so they are never overwritten.
"""

import json
import os
import tempfile
import warnings
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import conformal_text as ct
from conformal_text._app.saving import VERSION


def tiny_encoder(folder: str | Path) -> str:
    """Save an untrained encoder that knows the generated corpus's words."""
    import tokenizers
    import torch
    import transformers

    words = sorted({word for text in ct.generate_documents(500).texts for word in text.split()})
    ids = {word: i for i, word in enumerate(["[PAD]", "[UNK]", *words])}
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
        "pipeline": {"model": pipeline},
        "margins": {"model": LinearSVC()},
    }


def answers(classifier: ct.ConformalTextClassifier) -> dict[str, Any]:
    """Something from every part of a fitted classifier."""
    texts = ["refund my invoice", "parcel late and broken", "password reset", "cancel plan", ""]
    groups = classifier.predictor_.calibrated_.calibration.groups and ["a", "b", "a", "b", "a"]
    forced = classifier.predict_forced(texts, groups=groups)
    return {
        "probabilities": classifier.predict_proba(texts).tolist(),
        "labels": forced.labels,
        "confidence": forced.confidence.tolist(),
        "sizes": classifier.predict_sets(texts, 0.2, groups=groups).sizes.tolist(),
        "accepted": classifier.route(texts, 0.2, 0.8).accepted.tolist(),
        "lists": classifier.predict_labels(texts, 0.9),
        "drift": classifier.check_drift(texts).p_value,
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore", ct.ConformalWarning)
    target, train = Path(f"tests/models/v{VERSION}").resolve(), ct.generate_documents(300)
    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as room:
        os.chdir(room)  # the encoder's folder is recorded, so it gets a relative name
        for name, arguments in kinds(tiny_encoder("encoder")).items():
            if not (target / f"{name}.ctm").exists():
                groups = ["a", "b"] * 150 if name == "grouped" else None
                model = ct.ConformalTextClassifier(**arguments, random_state=0)
                model.fit(train.texts, train.labels, groups=groups).save(target / f"{name}.ctm")
                (target / f"{name}.json").write_text(json.dumps(answers(model)) + "\n")
