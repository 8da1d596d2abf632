"""Records which members and files each test uses, so that a later comparison can leave the other tests out."""

from types import CodeType

from .monitor import DISABLE, EVENTS, claim_tool_id, monitoring
from .nodes import identity
from .scope import HARNESS, Code
from .writer import Writer


class Reach:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.tool = claim_tool_id()
        self.numbers: dict[int, int] = {}
        self.fired: list[CodeType] = []
        monitoring.register_callback(self.tool, EVENTS.PY_START, self._started)
        monitoring.register_callback(self.tool, EVENTS.PY_RESUME, self._started)

    def add(self, code: Code) -> None:
        number = self.numbers[identity(code.code)] = len(self.numbers)
        self.writer.emit(
            {
                "e": "code",
                "id": number,
                "file": code.file,
                "name": code.code.co_qualname,
                "harness": code.owner is HARNESS,
                "names": sorted(code.names),
            }
        )
        self.fired.append(code.code)

    def _started(self, code: CodeType, offset: int) -> object:
        self.fired.append(code)
        return DISABLE

    def report(self, files: set[str]) -> None:
        fired, self.fired = {identity(code): code for code in self.fired}, []
        self.writer.emit({"e": "reach", "code": [self.numbers[key] for key in fired], "files": sorted(files)})
        files.clear()
        for code in fired.values():
            # Switching an event off and on again undoes DISABLE for this code alone.
            monitoring.set_local_events(self.tool, code, 0)
            monitoring.set_local_events(self.tool, code, EVENTS.PY_START | EVENTS.PY_RESUME)
