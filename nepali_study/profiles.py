"""Reading parameter files: inheritance, overrides, and messages for what the schema refuses."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from nepali_study import project
from nepali_study.errors import StudyError
from nepali_study.params import Params, Section

SECTIONS = list(Params.model_fields)
# In these mappings the user chooses the keys, and `null` removes an inherited entry, or all of them.
_NAMED = {
    "variants",
    "stand_ins",
    "compare",
    "models",
    "races",
    "entries",
    "encoders",
    "frozen",
    "systems",
    "datasets",
    "claims",
}
_RECIPES = ("pretraining", "recipes")


def locate(profile: str) -> Path:
    for path in (project.resolve(profile), project.find("params", f"{profile}.yaml")):
        if path.is_file():
            return path
    names = project.profile_names()
    raise StudyError(f"{profile!r} is neither a parameter file nor a profile ({', '.join(names)}).")


def read(path: Path) -> dict[str, Any]:
    values = _parse(path.read_bytes(), project.shown(path))
    if not isinstance(values, dict):
        raise StudyError(f"{project.shown(path)} must hold sections, such as `data:`.")
    return values


def _parse(text: str | bytes, origin: str) -> Any:
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise StudyError(f"{origin} is not valid YAML: {error}") from None


def merge(base: Any, changes: Any, keys: tuple[str, ...] = ()) -> Any:
    """Mappings merge key by key. Anything else replaces, and so does a source with its own `path`."""
    if not isinstance(changes, Mapping) or "path" in changes:
        return base if changes is None and len(keys) == 1 else changes  # a section left empty
    if keys[-1:] in [("features",), ("members",)]:  # weights mean something only together
        return changes
    if isinstance(base, str) and keys[-1] == "labelled":
        base = {"path": base}
    merged = dict(base) if isinstance(base, Mapping) else {}
    for key, value in changes.items():
        named = bool(_NAMED & {key, *keys[-1:]}) or keys[-2:-1] == ("races",) or keys == _RECIPES
        if value is None and (named if keys else key in project.OPTIONAL.values()):
            merged.pop(key, None)
        else:
            merged[key] = merge(merged.get(key), value, (*keys, key))
    return merged


def inherit(values: Mapping[str, Any], seen: tuple[Path, ...] = ()) -> dict[str, Any]:
    """The values laid over the profile that they extend, which is `demo` unless they name another."""
    own = {key: value for key, value in values.items() if key != "extends"}
    parent = values.get("extends", "demo")
    if parent is None:
        return own
    path = locate(str(parent))
    if path in seen:
        raise StudyError(f"{project.shown(path)} extends itself. Set `extends` to another profile or null.")
    return merge(inherit(read(path), (*seen, path)), own)


def validate(values: Mapping[str, Any]) -> Params:
    try:
        # A notebook's parameters cell leaves an empty mapping for each section that the file lacks.
        return Params.model_validate({key: value for key, value in values.items() if value != {}})
    except ValidationError as error:
        problems = "".join(f"\n  {_explain(problem)}" for problem in error.errors())
        raise StudyError(f"These parameters are not valid:{problems}") from None


def _explain(problem: Mapping[str, Any]) -> str:
    place = ".".join(str(part) for part in problem["loc"] if part != "[key]")
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "extra_forbidden":
        nearest = get_close_matches(str(problem["loc"][-1]), _field_names(Section), n=1, cutoff=0)[0]
        misplaced = nearest == problem["loc"][-1]
        message = "belongs in another section" if misplaced else f"unknown name; did you mean `{nearest}`?"
    elif problem["type"] == "string_pattern_mismatch" and problem["loc"][-1] == "[key]":
        message = "a name may hold only small letters, digits, dots, dashes and underscores"
    return f"{place}: {message}" if place else message


def _field_names(section: type[Section]) -> set[str]:
    return set(section.model_fields).union(*map(_field_names, section.__subclasses__()))


def load(profile: str, assignments: Sequence[str] = ()) -> Params:
    """The parameters of a profile or file, with each `key.subkey=value` applied."""
    path = locate(profile)
    own = read(path)
    own["run"] = merge({"name": path.stem}, own.get("run"), ("run",))
    values = inherit(own, (path,))
    for assignment in assignments:
        place, equals, text = assignment.partition("=")
        if not equals:
            raise StudyError(f"--set {assignment}: write key=value, such as run.seed=1.")
        values = _assign(values, place.strip().split("."), _parse(text, f"--set {assignment}"))
    return validate(values)


def _assign(values: Any, keys: list[str], value: Any, passed: tuple[str, ...] = ()) -> Any:
    key, *rest = keys
    if isinstance(values, list):
        if not (key.isdigit() and int(key) < len(values)):
            raise StudyError(f"{'.'.join(passed)} is a list: name an entry from 0 to {len(values) - 1}.")
        entry = _assign(values[int(key)], rest, value, (*passed, key)) if rest else value
        return [*values[: int(key)], entry, *values[int(key) + 1 :]]
    values = {"path": values} if isinstance(values, str) else values if isinstance(values, dict) else {}
    if rest:
        return values | {key: _assign(values.get(key), rest, value, (*passed, key))}
    return merge(values, {key: value}, passed)
