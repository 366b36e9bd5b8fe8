"""The `nepali-study` command. Libraries are imported late, so that `--help` answers at once."""

import argparse
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from nepali_study import project
from nepali_study.errors import StudyError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("nepali-study", description="A study of Nepali encoder language models.")
    commands = parser.add_subparsers(dest="command", required=True)
    run = commands.add_parser("run", help="run the notebooks; finished work is skipped, and the rest resumes")
    names = ", ".join(project.profile_names())
    run.add_argument("profile", metavar="PROFILE_OR_FILE", help=f"{names}, or a parameter file")
    run.add_argument(
        "--only", nargs="+", action="extend", metavar="NN", help="these notebooks, such as 04 05"
    )
    run.add_argument("--output", metavar="DIR", help="the folder for results (default: outputs/<profile>)")
    run.add_argument(
        "--set", nargs="+", action="extend", default=[], metavar="KEY=VALUE", help="such as run.seed=1"
    )
    run.add_argument("--replace", action="store_true", help="replace results that other parameters made")
    init = commands.add_parser("init", help="copy the notebooks and parameter files for editing")
    init.add_argument("folder", metavar="DIR", type=Path)
    return parser


def _init(folder: Path) -> None:
    for part, pattern in [("notebooks", "*.ipynb"), ("params", "*.yaml")]:
        (folder / part).mkdir(parents=True, exist_ok=True)
        for source in sorted(project.shipped(part).glob(pattern)):
            try:
                with (folder / part / source.name).open("xb") as file:
                    file.write(source.read_bytes())
                print(f"wrote {part}/{source.name}")
            except FileExistsError:
                print(f"kept your {part}/{source.name}")


def _run(options: argparse.Namespace) -> None:
    from nepali_study import profiles

    params = profiles.load(options.profile, options.set)
    changes = {
        "output": options.output or params.run.output,
        "replace": options.replace or params.run.replace,
    }
    params = params.model_copy(update={"run": params.run.model_copy(update=changes)})

    from nepali_study import runner

    runner.run(params, options.only)


def _stop(*_: object) -> None:
    """At once: the work survives any kill, and closing a busy kernel in good order fills the screen."""
    import psutil

    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            child.kill()
    os.write(2, b"\nInterrupted. The same command carries on from here.\n")
    os._exit(130)


def main(arguments: list[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    signal.signal(signal.SIGINT, _stop)
    try:
        if options.command == "init":
            _init(options.folder.expanduser())
        else:
            _run(options)
    except (StudyError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        _stop()
    return 0
