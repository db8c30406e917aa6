"""A project's default model: which encoder it takes, and what happens when one cannot be had."""

import re

import pytest
from conftest import unavailable

from conformal_text import DescribedText, LinearText, Project
from conformal_text._coding import model_choice
from conformal_text._coding.model_choice import SMALL_ENGLISH, encoder_for, stored_model
from conformal_text._models import matching
from conformal_text._models.conventions import MULTILINGUAL
from scripts.make_fixtures import tiny_encoder

GERMAN = ["Meine Karte wurde gestern gesperrt", "Die Lieferung ist leider nicht angekommen"]


@pytest.fixture
def hub():
    try:
        matching.opened(SMALL_ENGLISH, "auto")
    except OSError as error:
        unavailable(str(error))


def new_pile(folder, documents, model=None):
    labels = sorted(set().union(*documents.labels))
    project = Project.create(folder, labels, pile=True, model=model, random_state=0)
    project.add(documents.texts, documents.ids)
    return project


def label(project, documents, batches):
    truth = dict(zip(documents.ids, documents.labels, strict=True))
    for _ in range(batches):
        batch = project.next(20)
        project.record(batch.ids, [truth[id] for id in batch.ids])


def test_the_encoder_follows_the_language(hub, test):
    assert encoder_for(test.texts[:90] + GERMAN * 5) == SMALL_ENGLISH
    assert encoder_for(test.texts[:70] + GERMAN * 15) == MULTILINGUAL


def test_the_chosen_encoder_is_named_and_pinned_to_its_commit(hub, tmp_path, test):
    project = new_pile(tmp_path / "p", test[:30])
    project.next(1)
    assert re.fullmatch(
        rf"{SMALL_ENGLISH}@[0-9a-f]{{40}}", stored_model(project._store, ()).encoder
    )
    assert "The texts are English" in str(Project(tmp_path / "p").status())


def test_a_failed_download_is_shown_and_can_be_put_right(tmp_path, test, monkeypatch):
    monkeypatch.setattr(model_choice, "SMALL_ENGLISH", str(tmp_path / "encoder"))
    (tmp_path / "encoder").mkdir()
    project = new_pile(tmp_path / "p", test)
    label(project, test, 3)
    said = " ".join(str(Project(tmp_path / "p").status()).split())
    assert "The model has no encoder" in said and "LinearText" in said

    tiny_encoder(tmp_path / "encoder")
    table = project.table()
    project.set_model(None)
    said = " ".join(str(project.status()).split())
    assert "no encoder" not in said and "DescribedText" in said
    assert project.table().equals(table) and any(project.next(20).suggestions)


def test_another_model_keeps_every_verdict(tmp_path, test):
    project = new_pile(tmp_path / "p", test, LinearText())
    label(project, test, 3)
    table = project.table()
    project.set_model(DescribedText(tiny_encoder(tmp_path / "encoder")))
    assert project.next(20) and (tmp_path / "p/vectors.db").exists()
    assert project.table().equals(table) and project.status().n_reviewed == 60


def test_edits_of_the_codebook_do_not_grow_the_cache_of_vectors(tmp_path, test, monkeypatch):
    monkeypatch.delenv("CONFORMAL_TEXT_VECTORS", raising=False)
    project = new_pile(tmp_path / "p", test, DescribedText(tiny_encoder(tmp_path / "encoder")))
    label(project, test, 2)
    sizes = []
    for edit in range(6):
        project.describe({project.labels[0]: f"meaning {edit}"})
        assert any(project.next(20).suggestions)
        sizes.append((tmp_path / "p/vectors.db").stat().st_size)
    assert sizes[-1] < 1.1 * sizes[1]


def test_a_damaged_cache_of_vectors_is_made_anew(tmp_path, test, monkeypatch):
    monkeypatch.delenv("CONFORMAL_TEXT_VECTORS", raising=False)
    project = new_pile(tmp_path / "p", test, DescribedText(tiny_encoder(tmp_path / "encoder")))
    label(project, test, 2)
    (cache := tmp_path / "p/vectors.db").write_bytes(b"not a database" * 1000)
    assert any(project.next(20).suggestions)
    assert cache.read_bytes().startswith(b"SQLite format 3")
