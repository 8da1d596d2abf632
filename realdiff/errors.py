"""The ways that a comparison ends without a verdict. Each names its cause and its remedy."""


class RealdiffError(Exception):
    """A failure that the user can act on, shown without a traceback."""

    exit_code = 4

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause}\n{remedy}" if remedy else cause)
        self.cause = cause
        self.remedy = remedy


class RefusalError(RealdiffError):
    """Bad usage or configuration, or too little evidence for a verdict."""

    exit_code = 3


class ToolError(RealdiffError):
    """realdiff, or something that it needs from the machine, failed."""

    exit_code = 4


class BuildError(RealdiffError):
    """The repository's own build failed."""

    exit_code = 5
