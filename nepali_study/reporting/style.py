"""One look for every figure: ACL column widths, colour-blind colours, and a font for Devanagari."""

from pathlib import Path
from typing import Any

import fontpkg
import matplotlib as mpl
import numpy as np
import seaborn as sns
from matplotlib import font_manager
from matplotlib.figure import Figure

from nepali_study.params import BASELINES, Params

COLUMN, PAGE = 3.03, 6.3  # inches
GREY = "#777777"
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
DASHES = ["-", "--", "-.", ":"]
MARKERS = "os^DvPX*<>hpd+x"  # 7 colours, 4 dashes and 15 markers: no two models look alike

FONT = Path(fontpkg.path("Noto Sans Devanagari"))
font_manager.fontManager.addfont(FONT)
sns.set_theme(
    "paper",
    "whitegrid",
    _COLOURS,
    font_scale=0.8,
    rc={
        "font.family": ["DejaVu Sans", "Noto Sans Devanagari"],
        "text.parse_math": False,  # a label such as `$x$` is text
        "pdf.fonttype": 42,
        "svg.hashsalt": "nepali-study",
        "grid.color": "#e8e8e8",
        "lines.markersize": 3,
        "legend.frameon": False,
    },
)


def panels(rows: int, columns: int, width: float, height: float, **shared: Any) -> tuple[Figure, np.ndarray]:
    figure = Figure((width, height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **shared)


def studied(params: Params) -> list[str]:
    """The models of notebooks 3 and 4."""
    used = set(params.pretraining.recipes).union(*params.feasibility.races.values())
    return [name for name in params.models if name in used]


def line(params: Params, model: str) -> dict[str, Any]:
    """A model's colour, dashes and marker, the same in every figure."""
    if model in BASELINES:
        return {"color": GREY, "linestyle": ":", "marker": "o"}
    systems = params.adaptation.systems if params.adaptation else {}
    place = list(dict.fromkeys([*studied(params), *params.classification.models, *systems])).index(model)
    choices = {"color": _COLOURS, "linestyle": DASHES, "marker": MARKERS}
    return {key: values[place % len(values)] for key, values in choices.items()}


def plain_numbers(axis: mpl.axis.Axis) -> None:
    """Ticks such as 20k and 1.5M, on a linear or a logarithmic axis."""
    large = mpl.ticker.EngFormatter(sep="")
    axis.set_major_formatter(lambda value, _: large(value) if value >= 1 else f"{value:g}")
    axis.set_minor_formatter(mpl.ticker.NullFormatter())
