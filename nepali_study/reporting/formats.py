"""A table as CSV, Markdown, LaTeX or HTML. In each of them a user's text stays text."""

import html
import re
from typing import Any

import pandas as pd

from nepali_study.reporting.exhibits import Table

_FORMULA = re.compile(r"\s*[=+\-@]")
_DEVANAGARI = re.compile("[\u0900-\u097f◌][\u0900-\u097f◌\u200c\u200d]*")
_WRAP = 48  # characters
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
_LATEX = {c: f"\\{c}" for c in "&%$#_{}"} | {c: f"{{{c}}}" for c in "[]*"}
_LATEX |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "▁": r"\_"}


def to_csv(data: pd.DataFrame) -> bytes:
    """A spreadsheet would run `=1+1`, so such a cell gets a leading apostrophe."""

    def cell(value: Any) -> Any:
        if isinstance(value, float):
            return "" if pd.isna(value) else int(value) if value.is_integer() else f"{value:.6g}"
        unsafe = isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
        return f"'{value}" if unsafe else value

    return data.map(cell).rename(columns=cell).to_csv(index=False, lineterminator="\n").encode()


def _rows(table: Table) -> list[list[str]]:
    """The header and the cells, as a reader sees them."""

    def cell(value: Any, column: str) -> str:
        if pd.isna(value):
            return ""
        return (
            " ".join(value.split())
            if isinstance(value, str)
            else format(value, table.formats.get(column, ",.0f"))
        )

    columns = list(table.data.columns)
    return [columns, *(list(map(cell, row, columns)) for row in table.data.itertuples(index=False))]


def _numeric(table: Table) -> list[bool]:
    return [pd.api.types.is_numeric_dtype(kind) for kind in table.data.dtypes]


def markdown_text(text: str) -> str:
    return html.escape(re.sub(r"[\\`*_\[\]|$~]", r"\\\g<0>", text), quote=False)


def html_text(text: str) -> str:
    # Alone in an element, a dollar sign or backslash opens no formula for MathJax.
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(text))


def latex_text(text: str) -> str:
    r"""Devanagari goes inside `\deva`, which a document defines to switch the font."""
    escaped = "".join(_LATEX.get(character, character) for character in text)
    return _DEVANAGARI.sub(r"\\deva{\g<0>}", escaped)


def to_markdown(table: Table) -> str:
    header, *rows = ([markdown_text(cell) for cell in row] for row in _rows(table))
    rule = ["--:" if numeric else "---" for numeric in _numeric(table)]
    lines = (f"| {' | '.join(row)} |\n" for row in [header, rule, *rows])
    return f"{''.join(lines)}\n{markdown_text(table.caption)}\n"


def to_latex(table: Table) -> str:
    """It needs booktabs and graphicx. A table wider than the page is scaled down, and a long cell wraps."""
    cells = _rows(table)
    header, *rows = (" & ".join(map(latex_text, row)) + r" \\" for row in cells)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    columns = "".join(
        "r" if numeric else "l" if width <= _WRAP else rf"p{{{min(width / 3, 26):.0f}em}}"
        for numeric, width in zip(_numeric(table), widths, strict=True)
    )
    return "\n".join(
        [
            r"\providecommand{\deva}[1]{#1}",
            *(r"\begin{table*}", r"\centering\footnotesize\setlength{\tabcolsep}{4pt}"),
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            *(rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            *(r"\end{tabular}}", latex_caption(table.caption), rf"\label{{tab:{table.name}}}"),
            "\\end{table*}\n",
        ]
    )


def latex_caption(caption: str) -> str:
    """LaTeX numbers its floats itself, so the paper's number becomes a remark."""
    renamed = re.sub(r"^((?:Table|Figure) A?\d)\.", r"After the paper's \1.", caption)
    return rf"\caption{{{latex_text(renamed)}}}"


def to_html(table: Table) -> str:
    sides = ["right" if numeric else "left" for numeric in _numeric(table)]

    def line(row: list[str], tag: str) -> str:
        cells = zip(sides, map(html_text, row), strict=True)
        return (
            f"<tr>{''.join(f'<{tag} style=text-align:{side}>{cell}</{tag}>' for side, cell in cells)}</tr>\n"
        )

    header, *rows = _rows(table)
    body = "".join(line(row, "td") for row in rows)
    return f"<table><thead>{line(header, 'th')}</thead><tbody>{body}</tbody></table>"
