"""R90, from raw text. The peer is scikit-learn's `TfidfVectorizer` on the same token and character
n-grams, with one `LinearSVC` per label, trained on the same 70% and given the same two cores where
it can use them. Our `fit` also draws five folds, fits the measure and calibrates. The two run one
after the other, each in a process of its own; predictions are the median of three. Start-up is
the command `predict` on one text, with no compiled code at first, and then the median of five."""

import os
import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from joblib.externals.loky import get_reusable_executor
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from benchmarks.corpora import corpus
from benchmarks.fitted import parts
from benchmarks.measuring import alone, race, seconds
from conformal_text import ConformalTextClassifier


def _tidy(text: str) -> str:
    return re.sub(r"\d", "0", text.lower())


def _timed(fit: Any, predict: Any) -> dict[str, float]:
    texts = corpus("R90")[1].texts
    found = {"fit": seconds(fit), "predict": race({"": lambda: predict(texts)}, 3)[""]}
    return found | {"one": race({"": lambda: predict(texts[:1])}, 101)[""]}


def _peer() -> dict[str, float]:
    documents = parts("R90", 0)[0]
    counter = partial(TfidfVectorizer, preprocessor=_tidy, sublinear_tf=True, min_df=2)
    features = make_union(
        counter(token_pattern=r"[a-z0]+|\S", ngram_range=(1, 2)),
        counter(analyzer="char_wb", ngram_range=(3, 5)),
    )
    peer = make_pipeline(features, OneVsRestClassifier(LinearSVC(C=0.5), n_jobs=-1))
    labels = MultiLabelBinarizer().fit_transform(documents.labels)
    found = _timed(lambda: peer.fit(documents.texts, labels), peer.predict)
    get_reusable_executor().shutdown()  # or this process waits minutes for its idle workers
    return found


def _ours() -> dict[str, float]:
    train, classifier = corpus("R90")[0], ConformalTextClassifier(random_state=0)
    fit = partial(classifier.fit, train.texts, train.labels)
    return _timed(fit, lambda texts: list(classifier.predict_sets(texts)))


def _start_up() -> dict[str, float]:
    train = corpus("R90")[0]
    with tempfile.TemporaryDirectory() as folder:
        classifier = ConformalTextClassifier(random_state=0).fit(train.texts, train.labels)
        classifier.save(f"{folder}/model.ctm")
        Path(folder, "one.txt").write_text("Wheat and corn exports rose.")
        command = [
            Path(sys.executable).with_name("conformal-text"),
            "predict",
            "model.ctm",
            "one.txt",
        ]
        own = os.environ | {"NUMBA_CACHE_DIR": f"{folder}/kernels"}
        call = partial(
            subprocess.run, command, cwd=folder, env=own, check=True, capture_output=True
        )
        return race({"first": call}, 1) | race({"later": call}, 5)


def run() -> Any:
    start_up = _start_up()
    return {"scikit-learn": alone(_peer), "ours": alone(_ours), "start_up": start_up}
