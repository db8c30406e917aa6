"""Write README.md from nbs/index.ipynb, with links that work in the repository."""

import json
import re
from pathlib import Path

ROOT = Path(__file__).parent.parent


def content() -> str:
    blocks = []
    for cell in json.loads((ROOT / "nbs/index.ipynb").read_text(encoding="utf-8"))["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            source = re.sub(r'\{fig-alt=".*?"\}', "", source)  # which only Quarto reads
            blocks.append(source.replace("\n\n- skip_showdoc: true", ""))
        elif "#|" not in source:
            blocks.append(f"```python\n{source}\n```")
        for output in cell.get("outputs", []):
            if "data" in output:
                blocks.append("".join(output["data"]["text/markdown"]))
            else:
                blocks.append(f"```text\n{''.join(output['text'])}```")
    return re.sub(r"\]\((\w+/\w+\.(ipynb|png|html))", r"](nbs/\1", "\n\n".join(blocks)) + "\n"


if __name__ == "__main__":
    (ROOT / "README.md").write_text(content(), encoding="utf-8")
