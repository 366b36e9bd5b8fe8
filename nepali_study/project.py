"""Where the user's project, its notebooks and its profiles are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# Each notebook, with the parameter sections that it is the first to depend on.
NOTEBOOKS = {
    "01_data": ["data"],
    "02_tokenizers": ["tokenizers"],
    "03_feasibility": ["models", "feasibility"],
    "04_pretraining": ["models", "pretraining"],
    "05_classification": ["classification"],
    "06_recipes": ["models", "recipes"],
    "07_adaptation": ["adaptation"],
    "08_tasks": ["tasks"],
    "09_languages": ["languages"],
    "10_plots": [],
}
# A parameter file without one of these sections leaves its notebook out.
OPTIONAL = {"07_adaptation": "adaptation", "08_tasks": "tasks", "09_languages": "languages"}
# The notebooks whose results each one builds on.
NEEDS = {
    "01_data": [],
    "02_tokenizers": ["01_data"],
    "03_feasibility": ["01_data", "02_tokenizers"],
    "04_pretraining": ["01_data", "02_tokenizers"],
    "05_classification": ["01_data", "02_tokenizers", "04_pretraining"],
    "06_recipes": ["01_data", "02_tokenizers"],
    "07_adaptation": ["01_data", "02_tokenizers", "04_pretraining"],
    "08_tasks": ["01_data", "02_tokenizers", "04_pretraining", "07_adaptation"],
    "09_languages": ["01_data", "02_tokenizers", "04_pretraining", "07_adaptation"],
    "10_plots": list(NOTEBOOKS)[:-1],
}


def root() -> Path:
    """The folder that relative paths start from. JupyterLab starts kernels in `notebooks/`."""
    here = Path.cwd()
    return here.parent if here.name == "notebooks" else here


def resolve(path: str | Path) -> Path:
    return root() / Path(path).expanduser()


def shown(path: Path) -> str:
    """A path as the user would type it in the project folder."""
    return (path.relative_to(root()) if path.is_relative_to(root()) else path).as_posix()


def shipped(folder: str) -> Path:
    """`notebooks` or `params` as we ship it: inside an installed wheel, or beside the package in a clone."""
    return PACKAGE / folder if (PACKAGE / folder).is_dir() else PACKAGE.parent / folder


def profile_names() -> list[str]:
    return sorted(path.stem for path in shipped("params").glob("*.yaml"))


def find(folder: str, name: str) -> Path:
    """The project's own copy of a notebook or profile if it has one, else ours."""
    own = root() / folder / name
    return own if own.is_file() else shipped(folder) / name
