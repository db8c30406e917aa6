"""Write the sample report, and take the pictures that the README and the guides show."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.corpora import survey
from benchmarks.serving import TOKEN, served
from benchmarks.working import work_through
from conformal_text import LinearText, Project
from scripts.finish_site import write_survey_report

PICTURES = Path(__file__).parent.parent / "nbs/images"
_TOP_OF_THE_REPORT = {"x": 0, "y": 0, "width": 1000, "height": 900}

if __name__ == "__main__":
    answers = survey("ANES problem")
    with tempfile.TemporaryDirectory() as room, sync_playwright() as playwright:
        folder, labels = f"{room}/survey", sorted(set().union(*answers.labels))
        terms = {"pile": True, "margin": 0.02, "model": LinearText(), "random_state": 0}
        project = Project.create(folder, labels, **terms)
        answers[["id", "text"]].to_csv(f"{room}/answers.csv", index=False)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1000, "height": 640})
        page.set_default_timeout(120_000)
        write_survey_report(report := PICTURES.parent / "samples/survey.html", quotations=[])
        page.goto(report.as_uri())
        page.screenshot(path=PICTURES / "report.png", full_page=True, clip=_TOP_OF_THE_REPORT)
        with served(folder, server="review") as (_, port):
            page.goto(f"http://127.0.0.1:{port}/?token={TOKEN}")
            page.set_input_files("#documents-file", f"{room}/answers.csv")
            page.wait_for_selector("#add-button:enabled")
            page.screenshot(path=PICTURES / "file.png", full_page=True)
        project.add_file(f"{room}/answers.csv")
        work_through(project, dict(zip(answers.id, answers.labels, strict=True)), 200, most=160)
        project.next(1)
        with served(folder, server="review") as (_, port):
            page.goto(f"http://127.0.0.1:{port}/?token={TOKEN}")
            page.fill("#who", "reviewer 1")
            page.keyboard.press("Enter")
            page.wait_for_selector("#card:visible")
            page.click("nav >> text=Overview")
            page.wait_for_selector("#shares tr")
            bottom = page.evaluate("scrollY + shares.rows[6].getBoundingClientRect().bottom")
            page.evaluate("scrollTo(0, 0)")
            clip = {"x": 0, "y": 0, "width": 1000, "height": bottom}
            page.screenshot(path=PICTURES / "overview.png", full_page=True, clip=clip)
            project.set_limits(0.05, 0.95), project.next(1)
            page.click("nav >> text=Label")
            page.wait_for_selector("#card:visible")
            while not page.locator("#card input:checked").count():  # a card that shows a guess
                page.keyboard.press("Alt+s")
                page.wait_for_timeout(1500)
            page.reload()
            page.wait_for_selector("#card:visible")
            page.set_viewport_size({"width": 1300, "height": 800})
            page.screenshot(path=PICTURES / "review.png")
