"""Writes the reference tables of `docs/parameters.md` from the schema: `python -m tests.parameters_page`."""

import json
from pathlib import Path
from typing import Literal, get_args, get_origin

from nepali_study.params import Params, Section

PAGE = Path(__file__).parents[1] / "docs/parameters.md"
MARK = "<!-- The rest is generated: python -m tests.parameters_page -->\n"


def sections_in(kind):
    if isinstance(kind, type) and issubclass(kind, Section):
        return [kind]
    return [section for part in get_args(kind) for section in sections_in(part)]


def choices(kind):
    return (
        list(get_args(kind))
        if get_origin(kind) is Literal
        else [c for part in get_args(kind) for c in choices(part)]
    )


def link(section):
    return f"[{section.__name__}](#{section.__name__.lower()})"


def page():
    lines, waiting = [], [sections_in(field.annotation)[0] for field in Params.model_fields.values()]
    for section in waiting:
        parent = None if section.__base__ is Section else section.__base__
        lines += ["", f"## {section.__name__}", ""]
        lines += [f"Also takes every setting of {link(parent)}.", ""] if parent else []
        lines += ["| Setting | Default | Meaning |", "|---|---|---|"]
        for name, field in section.model_fields.items():
            if not (parent and name in parent.model_fields):
                inner, options = sections_in(field.annotation), choices(field.annotation)
                default = (
                    "required"
                    if field.is_required()
                    else f"`{json.dumps(field.default, default=lambda _: {})}`"
                )
                meaning = field.description + "".join(f" See {link(each)}." for each in inner)
                meaning += f" One of {', '.join(f'`{option}`' for option in options)}." * bool(options)
                lines.append(f"| `{name}` | {default} | {meaning} |")
                waiting += [each for each in inner if each not in waiting]
        waiting += [parent] * bool(parent and parent not in waiting)
    return PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
