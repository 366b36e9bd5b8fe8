"""Showing a notebook's tables, figures and computed prose, and saving them for a paper."""

import io
from dataclasses import replace

from IPython.display import HTML, Image, display

from nepali_study.reporting import formats, latex
from nepali_study.reporting.exhibits import Plot, Table, is_demo
from nepali_study.study import Study

DEMO = "Demonstration on model-written text, not a result."
# Without dates, so that redrawing changes no byte.
_METADATA: dict[str, dict[str, None]] = {"png": {}, "pdf": {"CreationDate": None}, "svg": {"Date": None}}


def say(*paragraphs: str) -> None:
    """Prose that the notebook has computed."""
    for text in paragraphs:
        display({"text/html": f"<p>{formats.html_text(text)}</p>", "text/plain": text}, raw=True)


def show(study: Study, *exhibits: Table | Plot) -> None:
    """Display each exhibit, and write it to `tables/` or `figures/` in every format."""
    for exhibit in exhibits:
        data = exhibit.data
        if is_demo(study.params):
            exhibit = replace(exhibit, caption=f"{DEMO} {exhibit.caption}")
            data = data.assign(Note=DEMO)
        if isinstance(exhibit, Table):
            study.write(f"tables/{exhibit.name}.csv", formats.to_csv(data))
            if not exhibit.shown:
                continue
            study.write(f"tables/{exhibit.name}.md", formats.to_markdown(exhibit).encode())
            study.write(f"tables/{exhibit.name}.tex", formats.to_latex(exhibit).encode())
            study.floats[f"tables/{exhibit.name}"] = rf"\input{{tables/{exhibit.name}}}"
            display(HTML(formats.to_html(exhibit)))
        else:
            study.write(f"figures/{exhibit.name}.csv", formats.to_csv(data))
            study.floats[f"figures/{exhibit.name}"] = latex.figure(exhibit)
            _draw(study, exhibit)
        display(HTML(f"<p><em>{formats.html_text(exhibit.caption)}</em></p>"))


def _draw(study: Study, plot: Plot) -> None:
    if is_demo(study.params):
        plot.figure.suptitle(DEMO, color="#b00020", fontsize=6.5)
    for kind, metadata in _METADATA.items():
        image = io.BytesIO()
        plot.figure.savefig(image, format=kind, dpi=200, metadata=metadata)
        study.write(f"figures/{plot.name}.{kind}", image.getvalue())
        if kind == "png":
            display(Image(image.getvalue(), width=int(120 * plot.figure.get_figwidth()), alt=plot.name))
