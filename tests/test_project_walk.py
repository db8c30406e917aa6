"""Every action of a project, in random orders, held against the known answers.

Each answer has some *topics*, which never change. A label stands for a set of topics, so merging,
splitting and adding labels all have a right result. The coder knows the topics, and makes no slip.
"""

import random
import shutil
import sqlite3

import pandas as pd
import pytest

from benchmarks.fitted import table_figures
from conformal_text import LinearText, Project, generate_documents
from conformal_text._sheets.sheet import VERDICT
from conformal_text._web.review_queue import Judgement, ReviewQueue, Seat

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")
POOL = generate_documents(1500, random_state=7)
TOPICS = dict(zip(POOL.texts, map(set, POOL.labels), strict=True)) | {"Nothing": set()}
QUESTIONS = ["Good?", "Bad?"]
LIMITS = [0.01, 0.1, 0.2, 0.3]
TAB = Seat("a tab", "first")


def model():
    return LinearText(C=2, max_features=300)


class Walk:
    def __init__(self, room, seed):
        self.room, self.rng, self.is_pile = room, random.Random(seed), seed % 4 != 3
        self.meaning = {
            "billing": {"billing", "refund"},
            "parcel": {"delivery", "damage"},
            "login": {"login"},
            "cancel": {"cancel"},
            "account": {"account"},
        }
        self.unnamed, self.parent_of = ["upgrade"], {"login": "access", "account": "access"}
        codebook = pd.DataFrame({"label": ["access", *self.meaning]})
        codebook["parent"] = codebook.label.map(self.parent_of).fillna("")
        self.limits, self.n_files, self.n_people = (0.2, 0.8), 0, 0
        self.margin = 0.06 if seed % 4 == 1 else None
        self.text_of, self.read, self.n_pairs = {}, set(), 0
        self.project = Project.create(
            room / "p",
            codebook,
            pile=self.is_pile,
            max_error=0.2,
            min_recall=0.8,
            confidence=0.999,
            model=model(),
            random_state=seed,
            margin=self.margin,
        )
        self.weight = None
        self.add_a_file(220)

    # The known answers

    def labels_of(self, id):
        return [name for name, own in self.meaning.items() if own & TOPICS[self.text_of[id]]]

    def with_parents(self, names):
        return {*names, *(self.parent_of[name] for name in names if name in self.parent_of)}

    def answer(self, id, question):
        self.read.add(id)
        return [name for name in self.labels_of(id) if not question or name in question]

    def path(self, suffix):
        self.n_files += 1
        return self.room / f"{self.n_files}{suffix}"

    def state(self):
        return vars(self.project.status()), self.project.table().to_csv()

    # Labelling

    def label_some(self, n=25):
        batch = self.project.next(n)
        answers = list(map(self.answer, batch.ids, batch.questions))
        self.project.record(batch.ids, answers, who="first")
        return len(batch)

    def label_all(self):
        for _ in range(200):
            if not self.label_some(100):
                assert self.project.status().done
                return
        pytest.fail("The work has no end.")

    def confirm(self, queue, card, names):
        numbers = list(queue.store.book.numbered(names))
        seen = card["shown"], card["replaces"], card["codebook"]
        queue.record(Judgement(card["id"], numbers, "", False, *seen), TAB)

    def label_on_the_page(self):
        queue = ReviewQueue(self.project.folder)
        self.project.work_ahead()
        for _ in range(6):
            if card := queue.next(TAB):
                self.confirm(queue, card, self.answer(card["id"], ()))
                if self.rng.random() < 0.3:
                    card = queue.undo(TAB)
                    self.confirm(queue, card, self.labels_of(card["id"]))

    def replace_all_labels_and_mend_that(self):
        """On a card that asks about a late label, if there is one with several labels."""
        batch, queue = self.project.next(25), ReviewQueue(self.project.folder)
        for id, question in zip(batch.ids, batch.questions, strict=True):
            if question and len(own := self.labels_of(id)) > 1:
                others = [name for name in self.meaning if name not in own]
                self.confirm(queue, queue.opened(id, TAB), others[:1])
                self.project.status()
                self.confirm(queue, queue.opened(id, TAB), self.answer(id, ()))
                return
            self.project.record([id], [self.answer(id, question)], who="first")

    def label_a_sheet(self):
        if self.project.sheet(path := self.path(".csv"), 30):
            sheet = pd.read_csv(path, dtype=str, keep_default_na=False)
            sheet[VERDICT] = ["; ".join(self.answer(id, ())) or "none" for id in sheet.id]
            sheet.to_csv(path, index=False)
            self.project.record_sheet(path, who="first")
            before = self.state()
            assert self.project.record_sheet(path, who="first") == 0 and self.state() == before

    # Actions that only ask for readings

    def keeping_the_certificate(self, action):
        before = self.project.status()
        result = action()
        if before.promise == "certified":
            after = self.project.status()
            assert after.promise == "certified", "a certificate was destroyed"
            assert after.certified_error <= before.certified_error
            assert after.certified_recall >= before.certified_recall
        return result

    def set_the_goal(self):
        if self.margin:
            return self.project.set_limits(margin=self.margin)
        return self.project.set_limits(*self.limits)

    def set_limits(self):
        limit = self.rng.choice(LIMITS)
        self.limits, self.margin = (limit, 1 - limit), None
        self.keeping_the_certificate(self.set_the_goal)

    def set_a_margin(self):
        if self.is_pile:
            self.margin = self.rng.choice([0.04, 0.06, 0.1])
            self.keeping_the_certificate(self.set_the_goal)

    def set_a_weight(self):
        self.weight = self.rng.choice([None, "weight"])
        self.keeping_the_certificate(lambda: self.project.set_weight(self.weight))

    def choose_for_the_report(self):
        before, name = self.state(), self.rng.choice(list(self.meaning))
        self.project.set_catch_alls([name])
        quoted = self.project.quotations().query("chosen")
        assert name not in set(quoted.label)
        for id in quoted.id[:1]:
            ReviewQueue(self.project.folder).keep_pick(id, False)
            assert id not in set(self.project.quotations().query("chosen").id)
        assert self.state() == before, "a choice for the report has changed the work"

    def skip_a_card(self):
        self.project.record(ids := self.project.next(3).ids[:1], [None] * len(ids))

    def look_one_up(self):
        id = self.rng.choice(list(self.text_of))
        queue = ReviewQueue(self.project.folder)
        self.confirm(queue, queue.opened(id, TAB), self.answer(id, ()))

    def seek_a_label(self):
        before = self.project.shares().share
        batch = self.project.next(4, label=self.rng.choice(list(self.meaning)))
        assert not any(batch.audits) and not self.read & set(batch.ids)
        assert self.project.shares().share.equals(before), "a search alone has moved a share"
        self.project.record(batch.ids, [self.answer(id, ()) for id in batch.ids], who="first")

    def check_new_labels(self):
        """On the page's list, where a row may also lose labels that it had."""
        n, queue = self.project.check_new_labels(), ReviewQueue(self.project.folder)
        queue.next(TAB)
        cards = queue.questions(TAB)
        assert len(cards) <= min(n, 20)
        for card in cards:
            self.confirm(queue, card, self.answer(card["id"], ()))

    def try_other_limits(self):
        if self.margin:
            return
        before = self.project.status()
        self.project.set_limits(0.001, 0.999)
        if before.done:
            self.project.next(5)
        self.project.set_limits(*self.limits)
        if before.done:
            assert vars(self.project.status()) == vars(before), "going back did not restore it"

    def finish(self):
        can_state_a_margin = not self.margin or self.project.shares().share.notna().all()
        if self.is_pile and len(self.read) > 60 and can_state_a_margin:
            self.keeping_the_certificate(lambda: self.project.finish(30))

    def audit_more(self):
        status = self.project.status()
        if self.is_pile and not self.margin and status.done and status.n_filed:
            self.keeping_the_certificate(lambda: self.project.audit_more(10))

    def measure_agreement(self):
        batch = self.keeping_the_certificate(lambda: self.project.agreement_sample(6))
        answers = [self.answer(id, ()) for id in batch.ids]
        self.project.record(batch.ids, answers, who="first")
        self.project.record(batch.ids, answers, who="second", second=True)
        self.n_pairs += 6
        assert self.project.agreement().n == self.n_pairs and self.project.agreement().error == 0

    def set_a_rule(self):
        words = self.rng.choice([["cracked"], []])
        self.keeping_the_certificate(lambda: self.project.always_review(words=words))

    def read_doubtful(self):
        self.keeping_the_certificate(self.project.read_doubtful)

    def change_nothing(self):
        before, name = self.state(), self.rng.choice(list(self.meaning))
        if not self.margin or (before[0]["margin"] or 1) <= self.margin:  # else it resumes the work
            self.set_the_goal()
        self.project.set_weight(self.weight)
        self.project.relabel({name: name}), self.project.describe({name: ""})
        self.project.add_labels([]), self.project.remove([]), self.project.set_model(model())
        self.project.add_file(self.last_file, questions=QUESTIONS)
        assert self.state() == before, "an action that changes nothing has changed something"

    def add_the_table_back(self):
        before, table = self.state(), self.project.table().query("source != 'waiting'")
        self.project.add(table.text, table.id, table.labels, columns={"question": table.question})
        assert self.state() == before, "the project's own table was taken for people's work"

    def restore_a_backup(self):
        before, folder = self.state(), self.path("")
        folder.mkdir(), self.project.backup(folder / "project.db")
        shutil.rmtree(self.project.folder)
        self.project = Project(folder)
        assert self.state() == before

    # Actions that change the table

    def add_a_file(self, n=15):
        common = ["Nothing", POOL.texts[0], POOL.texts[1]]
        rows = []
        for number in range(self.n_people, self.n_people + n):
            texts = [
                self.rng.choice(common if self.rng.random() < 0.15 else POOL.texts)
                for _ in QUESTIONS
            ]
            rows.append([f"r{number}", "ab"[number % 2], 1 + number % 3, *texts])
            self.text_of |= {f"r{number}:{q}": t for q, t in zip(QUESTIONS, texts, strict=True)}
        self.n_people, self.last_file = self.n_people + n, self.path(".csv")
        pd.DataFrame(rows, columns=["id", "wave", "weight", *QUESTIONS]).to_csv(
            self.last_file, index=False
        )
        self.changing(
            "came later", lambda: self.project.add_file(self.last_file, questions=QUESTIONS)
        )

    def changing(self, words, action):
        if self.project.status().promise == "certified" and self.project.status().n_filed:
            action()
            status = self.project.status()
            assert status.done or words in " ".join(status.notes), "the wrong change is blamed"
        else:
            action()

    def erase_someone(self):
        if not self.n_pairs:
            person = self.rng.choice([id for id in self.text_of if int(id[1:].split(":")[0]) < 200])
            person = person.split(":")[0]
            if self.n_people > 220:  # so that the last file does not bring them back
                self.changing("erased", lambda: self.project.remove([person]))
                self.text_of = {
                    k: t for k, t in self.text_of.items() if not k.startswith(f"{person}:")
                }

    def add_a_label(self):
        if self.unnamed:
            topic = self.unnamed.pop()
            self.meaning[topic] = {topic}
            self.changing("labels were added", lambda: self.project.add_labels([topic]))

    def flat_labels(self):
        return [name for name in self.meaning if name not in self.parent_of]

    def split_and_merge(self):
        """One topic of a wide label goes to a new label, which may then be merged into another."""
        if wide := [name for name in self.flat_labels() if len(self.meaning[name]) > 1]:
            old, new = self.rng.choice(wide), f"part {self.path('').name}"
            topic = self.rng.choice(sorted(self.meaning[old]))
            self.meaning[old].remove(topic)
            others = [name for name in self.flat_labels() if name != old]
            how = self.rng.choice(["split", "then merge", "straight"]) if others else "split"
            target = new if how == "split" else self.rng.choice(others)
            self.meaning.setdefault(target, set()).add(topic)
            parts = [old, target if how == "straight" else new]
            self.changing("was split", lambda: self.project.split(old, parts))
            if how == "then merge":
                self.project.relabel({new: target})

    def merge(self):
        if len(flat := self.flat_labels()) > 2:
            old, new = self.rng.sample(flat, 2)
            self.meaning[new] |= self.meaning.pop(old)
            self.project.relabel({old: new})

    # What must hold after every step

    def check(self):
        project = self.project
        status, table, counts = project.status(), project.table(), project.counts()
        project.counts("wave"), project.disagreements(), project.export(self.path(".csv"), True)
        assert sorted(table.id) == sorted(self.text_of), "a row was lost"
        by_people = set(table.id[table.source == "person"])
        assert self.read & self.text_of.keys() <= by_people, "a verdict was lost"
        truth = {id: self.with_parents(self.labels_of(id)) for id in table.id}
        may_be_covered = status.promise == "certified" and "unchecked_labels" in table
        for row in table[table.source == "person"].itertuples():
            unknown = self.with_parents(getattr(row, "unchecked_labels", []))
            assert set(row.labels) <= truth[row.id], "a person's label is wrong"
            assert may_be_covered or truth[row.id] - unknown <= set(row.labels), "a label is denied"
        true = counts.label.map(lambda name: sum(name in own for own in truth.values()))
        assert (counts.by_hand <= true).all()
        by_hand = table.labels[table.source == "person"].map(self.with_parents)
        assert list(counts.by_hand) == [
            sum(name in own for own in by_hand) for name in counts.label
        ]
        assert (counts.low == true)[counts.low == counts.high].all(), "an exact count is wrong"
        if status.promise == "certified":
            specific = [[name for name in own if name != "access"] for own in table.labels]
            right = list(map(self.labels_of, table.id))
            found = table_figures(list(table.source == "model"), specific, right)
            assert found["table_error"] <= status.certified_error + 1e-9, "the certificate is wrong"
            assert found["table_recall"] >= status.certified_recall - 1e-9, (
                "the certificate is wrong"
            )
            assert "In short" in project.certificate()
        assert not (status.n_waiting and (status.done or status.promise == "certified"))
        self.check_shares(status, truth)

    def check_shares(self, status, truth):
        shares, waves = self.project.shares(), self.project.shares("wave")
        rows = [(*id.split(":"), label) for id, own in truth.items() for label in own]
        having = pd.DataFrame(rows, columns=["person", "question", "label"])
        having = pd.concat([having, having.assign(question="")]).drop_duplicates()
        people = {id.split(":")[0] for id in truth}
        weights = pd.Series({one: 1 + int(one[1:]) % 3 if self.weight else 1 for one in people})
        sums = having.person.map(weights).groupby([having.question, having.label]).sum()
        true = [
            sums.get(key, 0) / weights.sum()
            for key in shares[["question", "label"]].apply(tuple, axis=1)
        ]
        assert ((shares.low - 1e-9 <= true) & (true <= shares.high + 1e-9)).all()
        assert (waves.groupby(["question", "label"]).n.sum() == len(people)).all()
        if self.margin and status.done:
            assert status.margin is not None or shares.share.isna().any()
            assert status.margin is None or shares.share.notna().all()


STEPS = {
    Walk.label_some: 3,
    Walk.label_all: 6,
    Walk.label_on_the_page: 2,
    Walk.replace_all_labels_and_mend_that: 3,
    Walk.label_a_sheet: 1,
    Walk.set_limits: 2,
    Walk.set_a_margin: 3,
    Walk.set_a_weight: 1,
    Walk.choose_for_the_report: 1,
    Walk.skip_a_card: 1,
    Walk.look_one_up: 1,
    Walk.seek_a_label: 2,
    Walk.check_new_labels: 2,
    Walk.try_other_limits: 2,
    Walk.finish: 2,
    Walk.audit_more: 1,
    Walk.measure_agreement: 1,
    Walk.set_a_rule: 1,
    Walk.read_doubtful: 1,
    Walk.change_nothing: 2,
    Walk.add_the_table_back: 1,
    Walk.restore_a_backup: 1,
    Walk.add_a_file: 1,
    Walk.erase_someone: 1,
    Walk.add_a_label: 2,
    Walk.split_and_merge: 2,
    Walk.merge: 1,
}
SEEDS = [*range(8), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(8, 80))]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_walk(tmp_path, seed):
    walk = Walk(tmp_path, seed)
    for step in walk.rng.choices(list(STEPS), list(STEPS.values()), k=30):
        print(step.__name__)
        step(walk), walk.check()
    walk.label_all(), walk.check()
    walk.project.report(tmp_path / "report.html", "wave")
    walk.project.compare("wave"), walk.project.export(tmp_path / "values.csv", corrected=True)
    if walk.is_pile and not walk.margin:
        assert walk.project.forecast().readings.min() == 0


def test_the_work_for_a_card_grows_no_faster_than_the_copies(tmp_path, monkeypatch):
    """Work is counted in SQLite's own steps, so that the machine's speed does not matter."""
    steps, connect = [], sqlite3.connect

    def counting(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_progress_handler(lambda: steps.append(1) and None, 1000)
        return connection

    monkeypatch.setattr(sqlite3, "connect", counting)
    names, work = sorted(set().union(*POOL.labels)), []
    last = Project.create(tmp_path / "last", names, pile=True, model=model())
    last.add(POOL.texts[:300], labels=POOL.labels[:300])
    for n in (1000, 4000):
        project = Project.create(tmp_path / str(n), pile=True, model=model(), learn_from=last)
        project.add(
            ["Nothing" if i % 2 else f"{POOL.texts[i % 1500]} {i}" for i in range(n)], range(n)
        )
        project.finish(20), steps.clear()
        project.next(1), project.next(5), project.next(10)
        work.append(len(steps))
    assert work[1] < 6 * work[0]
