"""Quarto adds widget scripts from the web to any page with HTML output. We have no widgets."""

import re
from pathlib import Path

WIDGET_SCRIPTS = re.compile(
    r"""<script src="https://[^"]*/(jquery|require)\.min\.js"[^>]*></script>"""
    r"""|<script[^>]*>define\('jquery'[^<]*</script>"""
)

if __name__ == "__main__":
    for page in Path("_docs").rglob("*.html"):
        page.write_text(WIDGET_SCRIPTS.sub("", page.read_text(encoding="utf-8")), encoding="utf-8")
