import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from conftest import unavailable

from conformal_text import ConformalTextClassifier, Ensemble, LinearText, TransformerText, load
from scripts.make_fixtures import tiny_encoder

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def test_a_real_encoder_knows_words_it_was_not_trained_on_and_works_offline(train, tmp_path):
    classifier = ConformalTextClassifier(TransformerText(MINILM), random_state=0)
    try:
        classifier.fit(train.texts[:500], train.labels[:500])
    except OSError as error:
        unavailable(str(error))
    texts = ["I cannot sign in", "the screen is shattered"]
    first, second = classifier.predict(texts)
    assert "login" in first and "damage" in second
    classifier.save(tmp_path / "model.ctm")
    program = (
        f"import conformal_text as c; print(c.load('model.ctm').predict_proba({texts}).tolist())"
    )
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty")}
    offline.pop("HF_HUB_CACHE", None)
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=offline)
    assert printed.decode().strip() == str(classifier.predict_proba(texts).tolist())


def test_fine_tuning_learns_and_outlives_its_folder(train, test, tmp_path):
    folder = tiny_encoder(tmp_path / "encoder")
    frozen = TransformerText(folder, random_state=0).fit(train.texts, train.labels)
    tuned = TransformerText(folder, fine_tune=True, epochs=6, learning_rate=0.003)
    classifier = ConformalTextClassifier(
        Ensemble([tuned, LinearText(max_features=1)]), random_state=0
    )
    classifier.fit(train.texts, train.labels).save(tmp_path / "model.ctm")
    shutil.rmtree(folder)
    loaded = load(tmp_path / "model.ctm")
    assert np.array_equal(loaded.predict_proba(test.texts), classifier.predict_proba(test.texts))
    assert loaded.score(test.texts, test.labels) > frozen.score(test.texts, test.labels) + 0.1
    assert np.isfinite(loaded.predict_proba(["", "\ud800", "late " * 9000])).all()


def test_fine_tuning_stops_when_it_stops_helping(train, tmp_path):
    model = TransformerText(tiny_encoder(tmp_path), fine_tune=True, epochs=40, patience=2)
    model.set_params(learning_rate=0.01, random_state=0).fit(
        train.texts[:100], train.labels[100:200]
    )
    assert len(model.validation_loss_) == np.argmin(model.validation_loss_) + 3 < 40


def test_a_missing_extra_or_encoder_gets_a_remedy(train, tmp_path, monkeypatch):
    with pytest.raises(OSError, match="check its name"):
        TransformerText(str(tmp_path)).fit(train.texts, train.labels)
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(ImportError, match=r"pip install .*\[transformers\]"):
        TransformerText().fit(train.texts, train.labels)
