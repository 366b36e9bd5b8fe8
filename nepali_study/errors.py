"""The one exception that the command line shows without a traceback."""


class StudyError(Exception):
    """A problem that the user can fix. The message names the cause and the fix."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows these lines in place of a traceback.
        return [f"StudyError: {self}"]
