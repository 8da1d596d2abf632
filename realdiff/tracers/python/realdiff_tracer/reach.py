"""Records which members and files each test uses, so that a later comparison can leave the other tests out."""

from types import CodeType

from .monitor import DISABLE, EVENTS, claim_tool_id, monitoring
from .nodes import identity
from .scope import HARNESS, Code
from .writer import Writer


class Reach:
    def __init__(self, writer: Writer, opened: set[str]) -> None:
        self.writer, self.opened = writer, opened
        self.tool = claim_tool_id()
        self.codes: dict[int, Code] = {}
        self.numbers: dict[int, int] = {}
        self.fired: list[CodeType] = []
        self.at_once = False
        monitoring.register_callback(self.tool, EVENTS.PY_START, self._started)
        monitoring.register_callback(self.tool, EVENTS.PY_RESUME, self._started)

    def add(self, code: Code) -> None:
        self.codes[identity(code.code)] = code
        self._started(code.code, 0)

    def become_child(self) -> None:
        """A child may be killed at any moment, and a forked one starts a file of its own."""
        self.at_once, self.fired = True, []
        self.numbers.clear()
        for code in self.codes.values():
            self._arm(code.code)

    def _started(self, code: CodeType, offset: int) -> object:
        self.fired.append(code)
        if self.at_once:
            self.report()
            self.writer.flush()
        return DISABLE

    def report(self) -> None:
        fired, self.fired = {identity(code): code for code in self.fired}, []
        self.writer.emit({"e": "reach", "code": list(map(self._number, fired)), "files": sorted(self.opened)})
        self.opened.clear()
        for code in () if self.at_once else fired.values():
            self._arm(code)

    def _arm(self, code: CodeType) -> None:
        # Switching an event off and on again undoes DISABLE for this code alone.
        monitoring.set_local_events(self.tool, code, 0)
        monitoring.set_local_events(self.tool, code, EVENTS.PY_START | EVENTS.PY_RESUME)

    def _number(self, key: int) -> int:
        if key not in self.numbers:
            code = self.codes[key]
            self.numbers[key] = len(self.numbers)
            about = {"file": code.file, "name": code.code.co_qualname, "harness": code.owner is HARNESS}
            names = {"names": sorted(code.reads), "shared": sorted({slot.key for slot in code.shared or ()})}
            self.writer.emit({"e": "code", "id": self.numbers[key], **about, **names})
        return self.numbers[key]
