"""Take the picture of the review page that the README and the guide show."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.corpora import descriptions, pool
from benchmarks.serving import TOKEN, served
from conformal_text import LinearText, Project

PICTURE = Path(__file__).parent.parent / "nbs/images/review.png"

if __name__ == "__main__":
    messages, labels = pool("NLU++ banking"), descriptions("NLU++ banking")
    with tempfile.TemporaryDirectory() as room, sync_playwright() as playwright:
        folder = f"{room}/bank-messages"
        project = Project.create(folder, labels, pile=True, model=LinearText(), random_state=0)
        project.add(messages.texts, range(len(messages)))
        for _ in range(8):
            ids = project.next(100).ids
            project.record(ids, [messages.labels[int(id)] for id in ids])
        project.next(1)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1000, "height": 620})
        with served(folder, server="review") as (_, port):
            page.goto(f"http://127.0.0.1:{port}/?token={TOKEN}")
            page.fill("#who", "reviewer 1")
            page.keyboard.press("Enter")
            page.wait_for_selector("#card:visible")
            page.screenshot(path=PICTURE, full_page=True)
