"""Take a survey to its report by command line and by page: python -m scripts.survey_to_report.

The program runs in other processes, so a different Python can be checked, as under Wine. At the
end nothing may be left in its temporary folder, and a project must not hold its own folder open.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd
from playwright.sync_api import Page, expect, sync_playwright

from conformal_text import generate_documents
from conformal_text._sheets.sheet import VERDICT

ANSWERS = generate_documents(300)
TRUTH = dict(zip(ANSWERS.ids, ANSWERS.labels, strict=True))
LABELS = sorted(set().union(*ANSWERS.labels))
OWN_TEMPORARY = "import os, tempfile; tempfile.tempdir = os.path.abspath('temporary')\n"
MAIN = "from conformal_text._cli.cli import main; main()"
MOVE_AN_OPEN_PROJECT = """
import os
from conformal_text import Project
project = Project("by command")
project.table(), project.counts(), os.rename("by command", "moved")
"""
PATIENCE = 600_000  # milliseconds, since the first run compiles its kernels


class Computer:
    """A Python, and the folder in which it works."""

    def __init__(self, python: Sequence[str], settings: Mapping[str, str], room: Path) -> None:
        self.python, self.room, self.temporary = list(python), room, room / "temporary"
        self.temporary.mkdir()
        self.settings = {**os.environ, **settings}

    def start(self, code: str, *arguments: str) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [*self.python, "-c", OWN_TEMPORARY + code, *arguments],
            cwd=self.room,
            env=self.settings,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run(self, code: str, *arguments: str) -> str:
        with self.start(code, *arguments) as process:
            said, _ = process.communicate("")
        assert process.returncode == 0, f"{arguments} failed:\n{said}"
        return said

    def project(self, command: str, *arguments: str) -> str:
        return self.run(MAIN, "project", command, "by command", *arguments)


def by_command_line(computer: Computer) -> None:
    limits = "--max-error", "0.2", "--min-recall", "0.8"
    computer.project("init", "--labels", ",".join(LABELS), "--pile", "--model", "linear", *limits)
    computer.project("add", "survey.xlsx")
    computer.project("split", "upgrade", "upgrade", "*")
    listing = computer.project("describe", "login=in %PATH%").splitlines()
    assert "login: in %PATH%" in listing and "*" in listing, "Arguments were expanded."
    while "Nothing waits" not in computer.project("sheet", "-o", "sheet.xlsx"):
        sheet = pd.read_excel(computer.room / "sheet.xlsx", dtype=str, engine="calamine")
        sheet[VERDICT] = ["; ".join(TRUTH[id]) or "none" for id in sheet.id]
        sheet.to_excel(computer.room / "sheet.xlsx", index=False)
        computer.project("record", "sheet.xlsx")
    computer.project("report", "-o", "report.html", "--by", "region")
    assert "labels are wrong" in (computer.room / "report.html").read_text(encoding="utf-8")
    computer.project("export", "-o", "table.xlsx", "--wide")
    computer.project("backup", "-o", "backup.db")
    assert "Erased 1 document" in computer.project("remove", ANSWERS.ids[0])
    computer.run(MOVE_AN_OPEN_PROJECT)
    assert list(computer.temporary.iterdir()) == [], "The commands left temporary files."


def label_every_card(page: Page) -> None:
    while True:
        page.wait_for_selector("#card:visible, #no-card-title:text('Nothing waits'):visible")
        if not page.is_visible("#card"):
            return
        id = page.text_content("#document-id") or ""
        for row in page.locator("#choices li").all():
            box = row.locator("input")
            box.click(), box.set_checked(row.locator("bdi").first.text_content() in TRUTH[id])
        page.click("#confirm" if TRUTH[id] else "#none")
        expect(page.locator("#news")).to_contain_text(f"Saved {id}:")
        page.wait_for_function("() => !document.querySelector('.sending')")


def by_page(computer: Computer, page: Page) -> None:
    page.fill("#typed-labels", "\n".join(LABELS))
    page.fill("[name=margin]", "6")
    page.evaluate("document.getElementById('described').checked = false")
    page.click("#start button.main")
    page.wait_for_selector("#add:visible")
    page.set_input_files("#documents-file", computer.room / "survey.xlsx")
    page.click("#add-button")
    page.fill("#who", "a coder"), page.keyboard.press("Enter")
    label_every_card(page)
    page.click("nav >> text=Overview")
    for name in ("table.xlsx", "report.html"):
        with page.expect_download() as download:
            page.locator(f"[data-file='{name}']").first.click()
    assert "Coding adds at most" in Path(download.value.path()).read_text(encoding="utf-8")


def check(python: Sequence[str], settings: Mapping[str, str], room: Path) -> None:
    computer = Computer(python, settings, room)
    survey = ANSWERS.to_frame()[["id", "text"]].assign(region=["north", "south"] * 150)
    survey.to_excel(room / "survey.xlsx", index=False)
    by_command_line(computer)
    flags = "--port", "0", "--no-browser", "--token", "secret"
    with computer.start(MAIN, "review", "by page", *flags) as server, sync_playwright() as tool:
        try:
            said = server.stdout.readline() if server.stdout else ""
            address = re.search(r"http://127\.0\.0\.1:\d+", said)
            assert address, said
            page = tool.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.set_default_timeout(PATIENCE), expect.set_options(timeout=PATIENCE)
            page.goto(f"{address[0]}/?token=secret")
            by_page(computer, page)
        finally:
            server.terminate()
    print("A survey reached its report, by command line and by page.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        check([sys.executable], {}, Path(folder))
