"""Any sequence of steps leaves a project with what a plain dictionary would hold."""

import shutil
import tempfile
from pathlib import Path

import pandas as pd
import pytest
from conftest import run
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from conformal_text import LinearText, Project
from conformal_text._sheets.sheet import VERDICT
from conformal_text._web.review_queue import CodebookChanged, Judgement, ReviewQueue, Seat

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")
NAMES = ["a", "b", "c d", "=e", "f, g", "h"]
TAB = Seat("a tab", "a reviewer")
has_documents = precondition(lambda self: self.verdicts)


class AgainstADictionary(RuleBasedStateMachine):
    """Labels are followed by their first names, whatever they are called later."""

    @initialize(pile=st.booleans())
    def start(self, pile):
        self.room = Path(tempfile.mkdtemp())
        self.folder = self.room / "project"
        self.project = Project.create(
            self.folder, NAMES[:4], pile=pile, model=LinearText(), answers=["gpt"], context=["own"]
        )
        shutil.copytree(self.folder, self.room / "backup")
        self.today = {name: name for name in NAMES[:4]}
        self.verdicts, self.sheets, self.files, self.cards = {}, [], [], []
        self.from_blanks, self.answers, self.waves, self.is_relabelled = set(), {}, [], False

    def teardown(self):
        shutil.rmtree(self.room)

    def some_labels(self, data, least=0):
        names = [x for x in self.today if self.today[x]]
        return data.draw(st.sets(st.sampled_from(names), min_size=least, max_size=2))

    def written(self, labels):
        return list(dict.fromkeys(self.today[x] for x in sorted(labels)))

    def settle(self, id, labels):
        self.verdicts[id] = labels
        self.from_blanks.discard(id)

    @rule(numbers=st.lists(st.integers(0, 12), max_size=5))
    def add(self, numbers):
        ids = [f"{number:03}" for number in numbers]
        assert self.project.add(map(text_of, ids), ids, columns={"own": ids}) == len(
            {*ids} - {*self.verdicts}
        )
        self.verdicts = dict.fromkeys(ids) | self.verdicts

    @precondition(lambda self: len(self.waves) < 4)
    @rule(data=st.data(), texts=st.lists(st.sampled_from(["Nothing", "Fine"]), max_size=3))
    def add_a_wave_with_no_ids(self, data, texts):
        own = [f"{len(self.waves)} {k}" for k in range(len(texts))]
        self.waves.append((texts, {"own": own}))
        assert self.project.add(texts, [None] * len(texts), columns=self.waves[-1][1]) == len(texts)
        again, columns = data.draw(st.sampled_from(self.waves))
        assert self.project.add(again[::-1], columns={"own": columns["own"][::-1]}) == 0
        self.verdicts = dict.fromkeys(self.project.table().id) | self.verdicts

    @rule(
        data=st.data(),
        numbers=st.sets(st.integers(0, 12), min_size=1, max_size=3),
        flag=st.sampled_from(["", "--blank none", "--blank waiting", "--replace"]),
    )
    def add_a_partly_coded_file(self, data, numbers, flag):
        coded = {f"{number:03}": self.some_labels(data) for number in sorted(numbers)}
        self.files.append(path := self.room / f"coded {len(self.files)}.jsonl")
        cells = {"id": list(coded), "labels": list(map(self.written, coded.values()))}
        pd.DataFrame(cells).assign(text=list(map(text_of, coded)), own=list(coded)).to_json(
            path, orient="records", lines=True
        )
        run(["project", "add", str(self.folder), str(path), "--labels", "labels", *flag.split()])
        for id, labels in coded.items():
            before = self.verdicts.setdefault(id, None)
            if labels and (before is None or flag == "--replace"):
                self.settle(id, labels)
            elif not labels and flag == "--blank none" and before is None:
                self.settle(id, labels), self.from_blanks.add(id)
            elif not labels and flag == "--blank waiting" and id in self.from_blanks:
                self.settle(id, None)

    @precondition(lambda self: any(id < "t" for id in self.verdicts))
    @rule(data=st.data(), answer=st.sampled_from(NAMES))
    def add_answers(self, data, answer):
        id = data.draw(st.sampled_from([id for id in sorted(self.verdicts) if id < "t"]))
        self.project.add([text_of(id)], [id], columns={"gpt": [answer]})
        self.answers[id] = answer

    @has_documents
    @rule(data=st.data(), skips=st.booleans())
    def record(self, data, skips):
        id, labels = data.draw(st.sampled_from(sorted(self.verdicts))), self.some_labels(data, 1)
        self.project.record([id], [None if skips else self.written(labels)])
        if not skips:
            self.settle(id, labels)

    @has_documents
    @rule(data=st.data())
    def leave_a_tab_open(self, data):
        desk, id = (
            ReviewQueue(self.project.folder),
            data.draw(st.sampled_from(sorted(self.verdicts))),
        )
        labels = self.some_labels(data, 1)
        numbers = [desk.store.book.numbers[name] for name in self.written(labels)]
        self.cards.append((desk.opened(id, TAB), labels, numbers))

    @precondition(lambda self: self.cards)
    @rule()
    def confirm_in_that_tab(self):
        card, labels, numbers = self.cards.pop()
        standing = self.project._store.documents.find(card["id"]).verdict
        is_late = standing is not None and standing.number != card["replaces"]
        seen = {name: card[name] for name in ("shown", "replaces", "codebook")}
        try:
            ReviewQueue(self.project.folder).record(
                Judgement(card["id"], numbers, "", False, **seen), TAB
            )
        except CodebookChanged:
            assert self.is_relabelled
        else:
            if not is_late:
                self.settle(card["id"], labels)

    @rule(data=st.data(), n=st.integers(1, 4), drops_zeros=st.booleans())
    def fill_in_a_sheet(self, data, n, drops_zeros):
        path = self.room / f"{len(self.sheets)}.csv"
        written = self.project.sheet(path, n)
        assert written or None not in self.verdicts.values()
        if written:
            sheet = pd.read_csv(path, dtype=str, keep_default_na=False)
            filled = data.draw(st.sets(st.sampled_from(list(sheet.id))))
            typed = {id: self.some_labels(data) for id in sorted(filled)}
            cells = {id: "; ".join(self.written(row)) or "none" for id, row in typed.items()}
            sheet[VERDICT] = sheet.id.map(cells)
            if drops_zeros:
                sheet["id"] = [str(int(id)) if id.isdecimal() else id for id in sheet.id]
            sheet[::-1].to_csv(path, index=False)
            self.sheets.append((path, typed))

    @precondition(lambda self: self.sheets)
    @rule(data=st.data())
    def record_a_sheet(self, data):
        path, typed = data.draw(st.sampled_from(self.sheets))
        self.project.record_sheet(path, who=path.name)
        for id, labels in typed.items():
            self.settle(id, labels)
        typed.clear()  # a second time, it must change nothing

    @precondition(lambda self: not self.is_relabelled)
    @rule()
    def restore_and_add_in_another_order(self):
        shutil.rmtree(self.folder), shutil.copytree(self.room / "backup", self.folder)
        self.project, ids = Project(self.folder), [id for id in self.verdicts if id < "t"][::-1]
        for texts, columns in self.waves:
            self.project.add(texts, columns=columns)
        self.project.add(map(text_of, ids), ids, columns={"own": ids})
        self.verdicts, self.from_blanks, self.answers = dict.fromkeys(self.verdicts), set(), {}
        self.sheets = [(path, typed) for path, typed in self.sheets if typed]
        for path in self.room.glob("*.csv"):
            if path not in dict(self.sheets):
                path.unlink()
        self.sheets = [
            (path.rename(self.room / f"{k}.csv"), typed)
            for k, (path, typed) in enumerate(self.sheets)
        ]

    @rule(data=st.data(), new=st.sampled_from([*NAMES, None]))
    def relabel(self, data, new):
        old = data.draw(st.sampled_from(self.project.labels))
        with pytest.raises(ValueError, match="named twice"):
            self.project.relabel({old: "x", f"{old} ": "y"})
        if new or len(self.project.labels) > 1:
            self.project.relabel({old: new})
            self.today = {x: new if name == old else name for x, name in self.today.items()}
            self.is_relabelled = True

    @precondition(lambda self: self.files and self.verdicts)
    @rule()
    def export_onto_an_added_file(self):
        if pd.read_json(self.files[-1], lines=True, dtype=str).id[0] in self.verdicts:
            with pytest.raises(ValueError, match="would replace it"):
                self.project.export(self.files[-1])

    @precondition(lambda self: any(id < "t" for id in self.verdicts) and not self.sheets)
    @rule(data=st.data())
    def erase(self, data):
        id = data.draw(st.sampled_from([id for id in sorted(self.verdicts) if id < "t"]))
        assert self.project.remove([id]) == 1
        del self.verdicts[id]
        self.answers.pop(id, None), self.from_blanks.discard(id)
        self.cards = [entry for entry in self.cards if entry[0]["id"] != id]

    @rule()
    def reopen(self):
        self.project = Project(self.folder)

    @invariant()
    def the_table_is_the_dictionary(self):
        table, status = self.project.table(), self.project.status()
        found = {r.id: None if r.source == "waiting" else set(r.labels) for r in table.itertuples()}
        assert found == {
            id: None if labels is None else set(self.written(labels)) - {None}
            for id, labels in self.verdicts.items()
        }
        assert sum(id >= "t" for id in table.id) == sum(len(texts) for texts, _ in self.waves)
        if self.answers:
            assert dict(table.query("gpt != ''")[["id", "gpt"]].to_numpy()) == self.answers
        assert status.n_waiting == list(self.verdicts.values()).count(None)
        assert status.n_filed == 0 and status.promise != "kept"
        assert not (status.n_waiting and (status.done or status.promise == "certified"))


def text_of(id):
    """Texts repeat, but each has a context of its own, so none shares another's verdict."""
    return f"text {int(id) % 5}"


TestAgainstADictionary = AgainstADictionary.TestCase
TestAgainstADictionary.settings = settings(
    max_examples=60,
    stateful_step_count=30,
    deadline=None,
    derandomize=True,
    database=None,
    phases=[Phase.generate],
)
