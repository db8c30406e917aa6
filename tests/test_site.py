"""The rendered site, in a real browser that can reach nothing else."""

import functools
import http.server
import json
import queue
import re
import shutil
import subprocess
import threading
from urllib.parse import unquote, urldefrag

import pytest
from conftest import ROOT, unavailable
from playwright.sync_api import expect
from test_reference import members
from test_structure import main_path

import conformal_text
from scripts.notebooks import notebooks

pytestmark = pytest.mark.site
SAMPLES = "samples/report.html", "samples/certificate.html", "samples/survey.html"
DEFINITION = r"(?m)^(?:def|class) (\w+)"
SURVEY = """() => ({
    links: [...document.querySelectorAll('a[href]')].map(a => a.href),
    ids: [...document.querySelectorAll('[id]')].map(e => e.id),
    badImages: [...document.images].filter(i => !i.naturalWidth || !i.alt).length,
    images: document.images.length,
    formulas: [...document.querySelectorAll('math')].map(m => m.getBoundingClientRect().height),
    cutFormulas: [...document.querySelectorAll('math[display=block]')]
        .filter(m => m.scrollWidth > m.clientWidth + 1).length,
    prose: [...document.querySelectorAll('main p, main li, main td')].map(p => {
        const copy = p.cloneNode(true);
        copy.querySelectorAll('math, code').forEach(e => e.remove());
        return copy.textContent;
    }).join(' '),
    outputs: [...document.querySelectorAll('.cell-output')].map(e => e.innerText).join(' '),
    text: (document.querySelector('main') ?? document.body).innerText,
    width: document.documentElement.scrollWidth,
    code: [...document.querySelectorAll('pre')].map(e => e.textContent).join('\\n'),
})"""
SCROLLING = """() => [...document.querySelectorAll('main table')]
    .filter(t => t.scrollWidth > t.clientWidth + 1).map(t => t.innerText.slice(0, 60))"""


# Playwright drives only its own build of Firefox, so this page visits the others and reports back.
FORMULAS = """<!doctype html><iframe width="390" height="900"></iframe><script type="module">
const frame = document.querySelector("iframe"), found = [];
for (const path of PATHS) {
    await new Promise(loaded => { frame.onload = loaded; frame.src = path; });
    for (const math of frame.contentDocument.querySelectorAll("main math")) {
        const cut = math.matches("[display=block]") && math.scrollWidth > math.clientWidth + 1;
        const {height} = math.getBoundingClientRect();
        found.push({path, cut, height, text: math.textContent});
    }
}
fetch("/formulas", {method: "POST", body: JSON.stringify(found)});
</script>"""
REPORTS = queue.Queue()


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        if self.path != "/formulas":
            return super().do_GET()
        pages = (ROOT / "_docs").rglob("*.html")
        paths = [
            p.relative_to(ROOT / "_docs").as_posix() for p in pages if b"<math" in p.read_bytes()
        ]
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(FORMULAS.replace("PATHS", json.dumps(paths)).encode())

    def do_POST(self):
        REPORTS.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(204)
        self.end_headers()


@pytest.fixture(scope="module")
def site():
    assert (ROOT / "_docs/index.html").exists(), "Run `make docs` first."
    handler = functools.partial(Quiet, directory=ROOT / "_docs")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def offline_page(browser, site, width, problems):
    def refuse(route):
        problems.append(f"needs {route.request.url}")
        route.abort()

    page = browser.new_page(viewport={"width": width, "height": 900})
    page.route(lambda url: not url.startswith(site), refuse)
    page.on("pageerror", lambda error: problems.append(f"{page.url}: {error}"))
    return page


def test_every_page_at_phone_width(browser, site):
    problems, pages = [], {}
    page = offline_page(browser, site, 390, problems)
    for path in sorted((ROOT / "_docs").rglob("*.html")):
        page.goto(url := site + path.relative_to(ROOT / "_docs").as_posix())
        pages[url] = page.evaluate(SURVEY)
        if b"<table" in path.read_bytes():
            page.set_viewport_size({"width": 1000, "height": 900})
            problems += [
                f"{url} has a table that scrolls: {text}" for text in page.evaluate(SCROLLING)
            ]
            page.set_viewport_size({"width": 390, "height": 900})
    for url, found in pages.items():
        faults = {
            "is wider than a phone": found["width"] > 390,
            "has a figure that is missing or has no alt text": found["badImages"],
            "has a formula that did not render": 0 in found["formulas"],
            "has a formula that is cut off": found["cutFormulas"],
            "shows raw TeX or Markdown": re.search(r"\$|\\[a-z]{2,}|\]\(|\*\*", found["prose"]),
            "shows debris": re.search(r"Traceback|it/s|\d%\||Warning: .*\.py", found["outputs"]),
            "shows a machine's path": re.search(r"/(tmp|root|home|work|Users)/", found["text"]),
        }
        problems += [f"{url} {fault}" for fault, present in faults.items() if present]
        for link in set(found["links"]):
            target, anchor = urldefrag(link)
            target += "index.html" * target.endswith("/")
            if link.startswith(site) and not (
                target in pages and unquote(anchor) in ["", *pages[target]["ids"]]
            ):
                problems.append(f"{url} links to {link}")
    assert not problems, "\n".join(problems)
    shown = set(re.findall(DEFINITION, "\n".join(found["code"] for found in pages.values())))
    modules = (path.read_text(encoding="utf-8") for path in ROOT.glob("conformal_text/_*/*.py"))
    assert set(re.findall(DEFINITION, "\n".join(modules))) - shown == set()
    assert len(pages) == len(notebooks()) + len(SAMPLES)
    assert sum(len(found["formulas"]) for found in pages.values()) > 200
    assert sum(found["images"] for found in pages.values()) > 10
    samples, home = {site + path for path in SAMPLES}, f"{site}index.html"
    assert set(pages) - {home, *samples} <= set(pages[home]["links"])
    assert samples <= {link for found in pages.values() for link in found["links"]}


def test_next_leads_through_the_papers_on_a_phone(browser, site):
    page, steps = offline_page(browser, site, 390, []), main_path()
    page.goto(site)
    for step in steps[: steps.index("reference/06_papers.ipynb") + 1]:
        page.goto(page.locator(".nav-page-next a").evaluate("link => link.href"))
        assert page.url == site + re.sub(r"/\d\d_", "/", step).replace(".ipynb", ".html")
        assert page.evaluate(SCROLLING) == [], step
        assert page.locator("main [id^='eq-']").count() == 0, (
            "the paper's numbers are the only ones"
        )
        shrunk = page.eval_on_selector_all(
            "main img", "all => all.map(i => i.width / i.naturalWidth)"
        )
        assert min(shrunk, default=1) > 0.55, step


def first_found(browser, site, words):
    """Where the first result of a search leads."""
    problems = []
    page = offline_page(browser, site, 1300, problems)
    page.goto(site)
    page.click("#quarto-search button")
    page.fill(".aa-Input", words)
    page.locator(".aa-Item a").first.click()
    page.wait_for_url(lambda url: url != site)
    assert problems == []
    return re.sub(r"\?[^#]*", "", page.url.removeprefix(site))


@pytest.mark.parametrize(
    ("words", "place"),
    [
        ("route", "api/conformaltextclassifier.html#route"),
        ("ConformalTextClassifier.route", "api/conformaltextclassifier.html#route"),
        ("LabelSetPredictor.triage", "api/labelsetpredictor.html#triage"),
        ("read_documents", "api/read_documents.html"),
        ("LinearText", "api/lineartext.html"),
        ("validity", "01_theory/validity.html"),
        ("sphere decoding", "01_theory/sphere.html"),
    ],
)
def test_search(browser, site, words, place):
    assert first_found(browser, site, words) == place


def test_a_search_for_any_public_name_finds_its_entry_first(browser, site):
    names = [*conformal_text.__all__, *(name for name, _ in members("Project"))]
    page, astray = offline_page(browser, site, 1300, []), {}
    page.goto(site), page.click("#quarto-search button")
    for name in names:
        page.fill(".aa-Input", name)
        first = page.locator(".aa-Item a").first
        expect(first).to_have_attribute("href", re.compile(rf"[?&]q={name}\b"))
        place = re.sub(r"\?[^#]*", "", first.get_attribute("href"))
        if not re.search(rf"api/({name.lower()}\.html$|\w+\.html#{name.lower()}$)", place):
            astray[name] = place
    assert astray == {}


def test_search_finds_a_method_that_both_estimators_have(browser, site):
    pages = "conformaltextclassifier", "labelsetpredictor"
    found = first_found(browser, site, "route_labels")
    assert found in [f"api/{page}.html#route_labels" for page in pages]


def test_formulas_in_firefox(site, tmp_path):
    program = shutil.which("firefox") or shutil.which("firefox-esr")
    if not program:
        unavailable("Firefox is not on PATH.")
    command = [program, "--headless", "--profile", tmp_path, f"{site}formulas"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as firefox:
        try:
            formulas = REPORTS.get(timeout=300)
        finally:
            firefox.terminate()
    assert len(formulas) > 200
    assert [found for found in formulas if found["cut"] or not found["height"]] == []


@pytest.mark.parametrize("name", ["textcnn", "lineartext"])  # the first is folded
def test_a_source_link_shows_its_code(browser, site, name):
    page = offline_page(browser, site, 1300, [])
    page.goto(f"{site}api/{name}.html")
    page.locator("main a[href*='#source-']").first.click()
    code = page.locator(f"#source-{name} pre").first
    code.wait_for()
    page.wait_for_function("() => scrollY > 0")
    page.wait_for_timeout(1000)  # the top bar slides
    bar = page.locator("#quarto-header").bounding_box()
    assert max(bar["y"] + bar["height"], 0) <= code.bounding_box()["y"] < 400


def test_a_methods_source_link_leads_to_its_own_line(browser, site):
    page = offline_page(browser, site, 1300, [])
    page.goto(f"{site}api/project.html")
    page.click("#remove a[href*='#source-']")
    page.wait_for_function("() => scrollY > 0"), page.wait_for_timeout(1000)
    line = page.locator("span:has(> #source-project-remove)")
    assert "def remove" in line.inner_text() and 0 < line.bounding_box()["y"] < 400


def test_a_phone_lists_the_methods_of_a_class(browser, site):
    page = offline_page(browser, site, 390, [])
    page.goto(f"{site}api/project.html")
    page.locator(".methods a", has_text="export").click()
    assert page.url.endswith("#export")
