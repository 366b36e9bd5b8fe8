"""A run's executed notebooks as one HTML page that needs no network."""

from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter

FILE = "report.html"


def render(folder: Path, names: list[str], title: str) -> bytes:
    """Beside other notebooks, `10_plots` gives only its closing cells: the rest repeats their exhibits."""
    cells = []
    for name in names:
        own = nbformat.read(folder / "notebooks" / f"{name}.ipynb", 4).cells
        closing = [
            n for n, cell in enumerate(own) if "closing" in cell.metadata.get("tags", []) and names[1:]
        ]
        cells += [cell for cell in own[min(closing, default=0) :] if not cell.source.startswith("Next: [")]
    cells = [
        cell
        for cell in cells
        if {"parameters", "injected-parameters"}.isdisjoint(cell.metadata.get("tags", []))
    ]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    exporter = HTMLExporter(
        template_name="basic", template_file=str(Path(__file__).with_name("page.html.j2"))
    )
    exporter.exclude_input_prompt = exporter.exclude_output_prompt = exporter.exclude_anchor_links = True
    html, _ = exporter.from_notebook_node(nbformat.v4.new_notebook(cells=cells), {"title": title})
    page = BeautifulSoup(html, "html.parser")
    [contents] = page.select("nav")
    for number, heading in enumerate(page.select("main h1, main h2")):
        heading["id"] = f"section-{number}"
        contents.append(
            page.new_tag(
                "a", string=heading.text, attrs={"href": f"#section-{number}", "class": heading.name}
            )
        )
    return page.encode()
