"""Write README.md from nbs/index.ipynb, with links that work in the repository."""

import base64
import json
import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
FIGURE = "nbs/_readme_figure.png"


def files() -> dict[str, bytes]:
    """The content of the README and of its figure."""
    blocks, found = [], {}
    for cell in json.loads((ROOT / "nbs/index.ipynb").read_text(encoding="utf-8"))["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            blocks.append(source.replace("\n\n- skip_showdoc: true", ""))
        elif "#|" not in source:
            blocks.append(f"```python\n{source}\n```")
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "image/png" in data:
                found[FIGURE] = base64.b64decode(data["image/png"])
                blocks.append(f"![{re.search('fig-alt: (.*)', source)[1]}]({FIGURE})")
            elif "text/markdown" in data:
                blocks.append("".join(data["text/markdown"]))
            else:
                blocks.append(f"```text\n{''.join(output['text'])}```")
    text = re.sub(r"\]\((\w+/\w+\.ipynb)", r"](nbs/\1", "\n\n".join(blocks))
    return found | {"README.md": f"{text}\n".encode()}


if __name__ == "__main__":
    for name, content in files().items():
        (ROOT / name).write_bytes(content)
