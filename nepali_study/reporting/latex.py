"""One two-column document with every table and figure, to compile with XeLaTeX or LuaLaTeX."""

from nepali_study.reporting import formats, style
from nepali_study.reporting.exhibits import Plot
from nepali_study.study import Study

# The margins and the column gap of an ACL paper.
_PREAMBLE = r"""\documentclass[11pt,a4paper,twocolumn]{article}
\usepackage[margin=2.5cm,columnsep=0.6cm]{geometry}
\usepackage{booktabs,graphicx,fontspec}
\newfontfamily\devanagarifont{devanagari.ttf}[Path=./,Script=Devanagari]
\newcommand{\deva}[1]{{\devanagarifont #1}}
\extrafloats{200}
\begin{document}
"""


def figure(plot: Plot) -> str:
    kind = "figure" if plot.figure.get_figwidth() <= style.COLUMN else "figure*"
    body = rf"\centering\includegraphics{{figures/{plot.name}.pdf}}"
    caption = rf"{formats.latex_caption(plot.caption)}\label{{fig:{plot.name}}}"
    return "\n".join([rf"\begin{{{kind}}}", body, caption, rf"\end{{{kind}}}"])


def write_document(study: Study) -> None:
    """Of all that this notebook has shown. The font goes beside it, so that none need be installed."""
    study.write("exhibits.tex", "\n".join([_PREAMBLE, *study.floats.values(), "\\end{document}\n"]).encode())
    study.write("devanagari.ttf", style.FONT.read_bytes())
