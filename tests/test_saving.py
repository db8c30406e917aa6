"""Saved models open whole, and bad files are refused clearly."""

import errno
import io
import json
import os
import random
import signal
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from conftest import ROOT
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from conformal_text import ConformalTextClassifier, Measure, load
from conformal_text._engine import saving
from conformal_text._engine.schema import KINDS, kind_of
from scripts.make_fixtures import answers, as_read_by, fitted, kinds, tiny_encoder

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")
FIXTURES = sorted((ROOT / "tests/models").glob("v*/*.ctm"))


def close(found, expected):
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(close, found, expected))
    return found == (pytest.approx(expected, abs=1e-4) if type(expected) is float else expected)


def nearly_the_same_labels(found, expected):
    """Processors round differently, which can break a tie for a shortlist's last place."""
    pairs = zip(found, expected, strict=True)
    return all(len(a) == len(b) and len(set(a) - set(b)) <= len(b) // 100 for a, b in pairs)


TRUSTED = [f"own_parts.Own{name}" for name in ("Likelihood", "Channel", "Linear", "Costs", "Score")]
TRUSTED.append("scripts.own_model.OwnWords")


def manifest_of(path):
    return json.loads(zipfile.ZipFile(path).read("manifest.json"))


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_models_of_every_release_open_whole(path, tmp_path, test):
    def saved_again():
        model.save(tmp_path / "again.ctm")
        return load(tmp_path / "again.ctm", trusted=TRUSTED)

    model = load(path, trusted=TRUSTED)
    found, has_shortlist = answers(model), path.stem in ("shortlist", "meanings")
    for name, expected in json.loads(path.with_suffix(".json").read_text()).items():
        same = nearly_the_same_labels if has_shortlist and name in ("lists", "to_check") else close
        assert same(found[name], expected), name
    assert repr(clone(model)) == repr(model) == repr(saved_again())
    assert answers(saved_again()) == found
    assert (
        manifest_of(path)["summary"].items()
        <= manifest_of(tmp_path / "again.ctm")["summary"].items()
    )

    if isinstance(model, ConformalTextClassifier) and not has_shortlist:
        texts = as_read_by(model, test.texts)
        model.calibrate(texts, test.labels)
        assert answers(saved_again()) == answers(model) and "applied" in answers(model)
        assert 0.85 < model.predict_sets(texts, 0.1).contains(test.labels).mean() < 0.99
        assert not model.route(as_read_by(model, [""]), 0.5).accepted[0]


def test_format_1_says_what_it_lacks(train, test):
    model = load(ROOT / "tests/models/v1/linear.ctm")
    for ask in (
        lambda: model.route_labels(["refund"]),
        lambda: model.route(["refund"], review=["refund"]),
        lambda: model.predict_labels(["refund"], per_label={"refund": 0.9}),
    ):
        with pytest.raises(ValueError, match=r"format 1.*Run calibrate"):
            ask()
    assert "Automatic filing" in repr(model.evaluate(test.texts, test.labels))
    model.calibrate(train.texts, train.labels)  # its 210 training texts are among these
    assert model.engine_.n_calibration == 990


def test_the_names_that_had_to_be_trusted_before_still_work():
    names = ["conformal_text._theory.costs.Seen", "own_parts.OwnLikelihood"]
    assert load(ROOT / "tests/models/v1/own_likelihood.ctm", trusted=names).predict(["my refund"])


def test_the_current_format_has_a_fixture_of_each_kind():
    current = [path for path in FIXTURES if path.parent.name == f"v{saving.VERSION}"]
    assert {path.stem for path in current} >= set(kinds("unused"))
    trees = json.dumps([manifest_of(path)["model"] for path in current])
    assert [name for name in KINDS if f'"kind": "{name}"' not in trees] == []
    assert "conformal_text._" not in trees


def test_the_schema_leaves_out_nothing_that_is_learned(tmp_path):
    def check(value):
        if isinstance(value, list):
            return [check(item) for item in value]
        if name := kind_of(value):
            stored = [*KINDS[name].settings.split(), *KINDS[name].learned.split()]
            assert {key for key in vars(value) if key.endswith("_")} <= set(stored), name
            return [check(getattr(value, key, None)) for key in stored]

    for _, model in fitted(tiny_encoder(tmp_path)):
        check([model.input_, model.engine_])


def test_a_new_process_gives_identical_answers(desk, classifier):
    program = (
        "import json; from conformal_text import load; from scripts.make_fixtures import answers\n"
        f"print(json.dumps(answers(load({str(desk / 'model.ctm')!r}))))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT)
    assert json.loads(printed) == answers(classifier)


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(TfidfVectorizer(), RandomForestClassifier(3)),
        CalibratedClassifierCV(LinearSVC(), cv=2),
    ],
    ids=["forest", "calibrated"],
)
def test_scikit_learn_models_go_through_skops(model, train, tmp_path):
    classifier = ConformalTextClassifier(model, random_state=np.random.RandomState(0))
    classifier.fit(train.texts[:300], train.labels[:300]).save(tmp_path / "m")
    assert answers(load(tmp_path / "m")) == answers(classifier)


class Own(Measure):
    def label_costs(self, probabilities):
        return 1 - probabilities, probabilities


def test_foreign_code_needs_trust_and_lambdas_are_refused(train, tmp_path):
    texts, labels, path = train.texts[:100], train.labels[:100], tmp_path / "m"
    classifier = ConformalTextClassifier(measure=Own()).fit(texts, labels)
    classifier.save(path)
    with pytest.raises(ValueError, match=r"trusted=\['test_saving\.Own'\]$"):
        load(path)
    pipeline = make_pipeline(TfidfVectorizer(preprocessor=lambda text: text), LogisticRegression())
    with pytest.raises(ValueError, match="Lambdas"):
        ConformalTextClassifier(pipeline).fit(texts, labels).save(path)
    assert answers(load(path, trusted=["test_saving.Own"])) == answers(classifier)


def rewritten(edit, sign=False, version=1):
    """The linear fixture after `edit(manifest, parts)`; `sign` also mends its checksum."""
    with zipfile.ZipFile(ROOT / f"tests/models/v{version}/linear.ctm") as source:
        parts = {name: source.read(name) for name in source.namelist()}
    manifest, content = json.loads(parts.pop("manifest.json")), io.BytesIO()
    edit(manifest, parts)
    with zipfile.ZipFile(content, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
        if sign:
            manifest["checksum"] = saving.checksum(manifest["model"], archive)
        archive.writestr("manifest.json", json.dumps(manifest))
    return io.BytesIO(content.getvalue())


def pickled_array(manifest, parts):
    np.save(content := io.BytesIO(), np.array([print], object))
    parts["parts/0.npy"] = content.getvalue()


def endless_classes(manifest, parts):
    calibration = manifest["model"]["state"]["predictor_"]["state"]["calibrated_"]["state"]
    np.save(content := io.BytesIO(), np.full(9, 10**6))
    parts[calibration["calibration"]["state"]["classes"]["npy"]] = content.getvalue()


@pytest.mark.parametrize(
    ("edit", "sign", "message"),
    [
        (lambda m, _: m.update(format_version=99), False, "newer format version 99.*Upgrade"),
        (lambda m, _: m.update(format="other"), False, "not a conformal_text model"),
        (lambda m, _: m["model"]["state"].update(n_training_=1), False, "checksum"),
        (lambda m, _: m["model"].update({"class": "Popen"}), True, "damaged"),
        (
            lambda m, _: m["model"]["state"]["model_"]["state"].update(predict=1),
            True,
            "not a stored attribute",
        ),
        (lambda _, parts: parts.pop("parts/1.npy"), True, "damaged"),
        (pickled_array, True, "damaged"),
        (endless_classes, True, "damaged.*more classes"),
    ],
)
def test_bad_files_are_refused(edit, sign, message):
    with pytest.raises(ValueError, match=message):
        load(rewritten(edit, sign))


@pytest.mark.parametrize(
    "edit",
    [
        lambda m, _: m["model"].update(kind="Popen"),
        lambda m, _: m["model"]["settings"]["front"]["settings"]["model"]["learned"].update(
            predict=1
        ),
        lambda m, _: m["model"]["settings"]["engine"]["settings"]["rows"]["settings"][
            "predicted"
        ].update(sparse=[90, 2]),
    ],
)
def test_bad_trees_are_refused(edit):
    with pytest.raises(ValueError, match="damaged"):
        load(rewritten(edit, sign=True, version=2))


@pytest.mark.parametrize("version", [1, 2])
def test_any_damage_is_refused_or_harmless(version):
    content, rng = (ROOT / f"tests/models/v{version}/linear.ctm").read_bytes(), random.Random(0)
    expected, refused = answers(load(io.BytesIO(content))), 0
    for turn in range(300):
        at = rng.randrange(len(content))
        tail = bytes([rng.randrange(256)]) + content[at + 1 :] if turn % 4 else b""
        try:
            classifier = load(io.BytesIO(content[:at] + tail))
        except ValueError as error:
            refused += "The model" in str(error)
        else:
            assert answers(classifier) == expected
    assert refused > 240


def test_a_full_disk_leaves_the_old_file_whole(desk, classifier, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = {path: path.read_bytes() for path in desk.iterdir()}
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*test\.csv"):
        classifier.save("test.csv")
    assert {path: path.read_bytes() for path in desk.iterdir()} == before


def test_a_kill_leaves_the_old_file_whole(desk):
    program = (
        "import os, numpy; from conformal_text import load; model = load('model.ctm')\n"
        "numpy.save = lambda *_, **__: os.kill(os.getpid(), 9); model.save('model.ctm')"
    )
    before = (desk / "model.ctm").read_bytes()
    assert subprocess.run([sys.executable, "-c", program]).returncode == -signal.SIGKILL
    assert (desk / "model.ctm").read_bytes() == before
