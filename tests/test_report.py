"""The HTML report, in a real browser."""

import pytest

from conformal_text import ConformalTextClassifier

MARKUP = "<img src=x onerror='document.title=1'><script>document.title=2</script>"


@pytest.mark.parametrize("width", [1200, 375])
def test_markup_stays_text_and_the_page_needs_nothing_else(browser, train, test, tmp_path, width):
    def marked(documents):
        labels = [[f"<b>{name}</b>" for name in row] for row in documents.labels]
        return [f"{MARKUP} {text}" for text in documents.texts], labels

    classifier = ConformalTextClassifier(random_state=0).fit(*marked(train))
    evaluation = classifier.evaluate(*marked(test))
    evaluation.save_report(tmp_path / "report.html")

    page, requests = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    text = page.inner_text("body")
    assert page.title() == "Classifier evaluation" and page.locator("script").count() == 0
    assert MARKUP in text and "<b>billing</b>" in text and f"{evaluation['accuracy']:.1%}" in text
    assert (
        page.evaluate("[...document.images].map(i => i.naturalWidth > 0 && !!i.alt)") == [True] * 3
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert len([url for url in requests if not url.startswith("data:")]) == 1
