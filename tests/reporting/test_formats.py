"""A user's text stays text."""

import csv
import html
import io
import re
import warnings

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg

from nepali_study.reporting import formats, style
from nepali_study.reporting.exhibits import Table

LABELS = ["=1+1", "a_b & 5%", "$x$", "<b>", "a|b", "-1"]


def table(labels):
    return Table("t", "A caption.", pd.DataFrame({"Class": labels, "Texts": 1200}))


def test_csv():
    rows = list(csv.reader(io.StringIO(formats.to_csv(table(LABELS).data).decode())))
    assert rows[1:] == [[label, "1200"] for label in ["'=1+1", *LABELS[1:]]]


def test_latex_and_markdown():
    latex = [
        line.split(" & 1,200")[0] for line in formats.to_latex(table(LABELS)).splitlines() if "1,200" in line
    ]
    assert latex == ["=1+1", r"a\_b \& 5\%", r"\$x\$", r"\textless{}b\textgreater{}", r"a\textbar{}b", "-1"]
    markdown = [line[2:-10] for line in formats.to_markdown(table(LABELS)).splitlines() if "1,200" in line]
    assert markdown == ["=1+1", r"a\_b &amp; 5%", r"\$x\$", "&lt;b&gt;", r"a\|b", "-1"]


@given(st.text("<>&/\"'$\\bक;#", min_size=1))
def test_html_gives_the_text_back(label):
    cell = re.search("<td [^>]*>(.*?)</td>", formats.to_html(table([label])))[1]
    plain = re.sub("</?span>", "", cell)
    assert "<" not in plain and html.unescape(plain) == label


def width(text):
    figure, _ = style.panels(1, 1, 3, 2)
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # a missing glyph is a warning
        return figure.text(0, 0, text).get_window_extent(FigureCanvasAgg(figure).get_renderer()).width


def test_figures_shape_devanagari_and_parse_no_formula():
    assert width("क्ष") < 0.7 * width("कष")  # one conjunct, not two letters
    assert width("$x$") > 2.5 * width("x")
