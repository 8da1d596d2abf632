"""One traced call from entry to exit, and what is written about it."""

import weakref
from types import FrameType
from typing import Any

from . import values
from .effects import Effects, Files, fill_of, is_memo
from .nodes import identity
from .output import Streams
from .plan import Plan
from .scope import SNAPSHOT_LOCALS, Code, Scope
from .shapes import Shapes
from .shared_state import Slot
from .values import Allowance, Value
from .writer import Writer

RETURN, RAISE, UNFINISHED = "return", "raise", ""
DIRECT_FACTOR = 40
_DIGEST_MASK = (1 << 56) - 1
_weak_offset = vars(type)["__weakrefoffset__"].__get__


class Call:
    __slots__ = (
        *(
            "causes",
            "code",
            "covered",
            "digested",
            "direct",
            "effects",
            "held",
            "helper",
            "id",
            "inputs",
            "kept",
            "ordered",
        ),
        *("parent", "partial", "reached", "replaced", "seed", "stream", "valued", "via", "yields"),
    )

    def __init__(self, code: Code, number: int) -> None:
        self.code, self.id = code, number
        self.parent: Call | None = None
        self.via: list[str] = []
        self.causes: set[str] = set()
        # The id of the seed that called it, if it is an unedited helper of one.
        self.helper = 0
        # seed: it is edited, or reads what is; reached: a seed ran in it.
        self.seed = self.reached = self.direct = False
        self.valued = self.digested = self.kept = self.ordered = self.covered = False
        self.inputs: Value | None = None
        self.held: dict[str, Any] = {}
        self.effects: Effects | None = None
        self.yields: list[Any] = []
        self.replaced: list[Any] = []
        self.stream = self.partial = 0


class Summary:
    """What a survey keeps of one test."""

    def __init__(self) -> None:
        self.members: dict[str, list[int]] = {}
        self.stack: set[str] = set()
        self.causes: set[str] = set()
        self.unseen: set[str] = set()
        self.exposed = self.test_data = False

    def add(self, name: str, digest: int = 0, partial: int = 0, ordered: bool = False) -> None:
        entry = self.members.setdefault(name, [0, 0, 0])
        entry[1] += 1
        # A sum does not depend on the order of threads; the factor makes it depend on that of the main one.
        entry[0] = (entry[0] + digest * (2 * entry[1] + 1 if ordered else 1)) & _DIGEST_MASK
        entry[2] |= partial


class Recorder:
    def __init__(self, plan: Plan, scope: Scope, writer: Writer) -> None:
        self.plan, self.writer = plan, writer
        self.shapes = Shapes(plan.fields, scope.file_of)
        self.streams, self.files = Streams(), Files()
        self.recording = False
        self.summary = Summary()
        self.allowances: dict[tuple[str, str], Allowance] = {}
        self.memos: set[str] = set()

    def _allowance(self, call: Call, purpose: str) -> Allowance:
        key = (call.code.name, purpose)
        allowance = self.allowances.get(key)
        if allowance is None:
            # No caller will read what a test's own call left behind.
            pool = self.plan.pool * (DIRECT_FACTOR if call.direct and call.seed else 1)
            # A caller that is neither compared by the survey nor called by the test can only be a consequence.
            is_bystander = not (call.seed or call.direct or call.code.name in self.plan.differing or call.digested)
            allowance = self.allowances[key] = Allowance(pool, pool if is_bystander else values.FIRST_READ)
        return allowance

    def _read(self, call: Call, purpose: str, keys: list[str], roots: list[Any], results: int = -1) -> Value:
        """`results` says how many of the roots are results and not arguments; by default, all."""
        allowance = self._allowance(call, purpose)
        named = call.code.writable if allowance.is_short and results >= 0 else None
        value = values.read(self.shapes, keys, roots, allowance.next, named, results)
        allowance.spend(value)
        return value

    def digest_of(self, held: Any, budget: int) -> int:
        return 0 if held is None else self.writer.digest(values.read(self.shapes, [""], [held], budget).nodes)

    def enter(self, call: Call, frame: FrameType) -> None:
        """Read the inputs, and keep those whose name the body gives to something else."""
        names, rebound = call.code.parameters()
        if not names or not (self.recording or rebound):
            call.inputs = Value([("record", "", [], [])], 0, 0)
            return
        variables = frame.f_locals
        if self.recording:
            present = [name for name in names if name in variables]
            call.inputs = self._read(call, "in", present, [variables[name] for name in present], 0)
        for name in rebound:
            held = variables.get(name)
            if name == call.code.keywords:
                # The dictionary is the call's own, but what is in it is the caller's.
                held = dict.copy(held) if type(held) is dict else None
            call.held[name] = weakref.ref(held) if _weak_offset(type(held)) else (held,)
        if SNAPSHOT_LOCALS:
            # Before 3.13 this is a copy, which would keep deleted arguments alive.
            variables.clear()

    def enter_with(self, call: Call, arguments: dict[str, Any]) -> None:
        """For a call that a probe makes, and whose arguments it therefore holds."""
        call.inputs = self._read(call, "in", list(arguments), list(arguments.values()), 0)

    def collect_effects(self, call: Call) -> None:
        call.effects = Effects(self._allowance(call, "globals").next)
        call.effects.resume(self.streams)

    def touch(self, call: Call, slots: list[Slot]) -> None:
        """Note what the slots hold before this call, or something in it, can write them."""
        effects = call.effects
        if effects is not None:
            for slot in slots:
                if slot.label not in effects.before:
                    held, nodes = slot.get(), None
                    if slot.is_deep:
                        allowance = self._allowance(call, "globals")
                        value = self._global(slot, held, effects.budget)
                        allowance.spend(value, times=2)
                        nodes = value.nodes
                    effects.before[slot.label] = (slot, fill_of(held), nodes, None if slot.is_deep else held)

    def touch_arguments(self, helper: Call, frame: FrameType) -> None:
        """A helper writes shared state too when that state is its receiver or an argument."""
        seed = helper.parent
        while seed is not None and seed.id != helper.helper:
            seed = seed.parent
        if seed is not None and seed.effects is not None and seed.effects.before:
            variables = frame.f_locals
            given = {identity(variables[name]) for name in helper.code.parameters()[0] if name in variables}
            slots = [
                slot for slot, *_ in seed.effects.before.values() if slot.is_deep and identity(slot.get()) in given
            ]
            self.touch(helper, slots)

    def _global(self, slot: Slot, held: Any, budget: int) -> Value:
        return values.read(self.shapes, [f"global {slot.label}"], [held], budget)

    def add_yield(self, call: Call, item: Any) -> None:
        value = self._read(call, "yield", ["yield"], [item])
        call.stream = (call.stream * 31 + self.writer.digest(value.nodes)) & _DIGEST_MASK
        call.partial |= value.partial
        if self.recording:
            call.yields.append(value.nodes)

    def leave(self, call: Call, frame: FrameType | None, ending: str, result: Any) -> None:
        keys, roots = ([ending], [result]) if ending else ([], [])
        if frame is not None and ending:
            self._add_arguments(call, frame, keys, roots)
        self._conclude(call, ending, result, keys, roots)

    def leave_with(self, call: Call, arguments: dict[str, Any], ending: str, result: Any) -> None:
        self._conclude(call, ending, result, [ending, *arguments], [result, *arguments.values()])

    def _conclude(self, call: Call, ending: str, result: Any, keys: list[str], roots: list[Any]) -> None:
        effects = self._effects(call, result, roots[1:]) if call.effects else None
        if effects is not None and call.helper:
            call.kept = call.valued = True
        if not (call.digested or (self.recording and call.kept)):
            return
        outcome = None
        if call.valued:
            outcome = self._read(call, "reached" if call.reached else "out", keys, roots, bool(ending))
            call.partial |= outcome.partial
        # Parameter names are left out, as renaming one changes nothing.
        shape = (ending, outcome.nodes[0][3], outcome.nodes[1:]) if outcome else None
        digest = self.writer.digest((shape, call.stream, effects.nodes if effects and call.seed else None))
        if call.digested:
            self.summary.add(call.code.name, digest, call.partial, call.ordered)
            self.declare(call.code)
        if self.recording and call.kept:
            self._emit(call, digest, outcome, effects)

    def _add_arguments(self, call: Call, frame: FrameType, keys: list[str], roots: list[Any]) -> None:
        names, rebound = call.code.parameters()
        variables = frame.f_locals if len(names) > len(rebound) else {}
        for name in names:
            if name in rebound:
                held = call.held.get(name)
                if type(held) is tuple:
                    item = held[0]
                elif held is None or (item := held()) is None:
                    continue
            elif name in variables:
                item = variables[name]
            else:
                continue
            keys.append(name)
            roots.append(item)
        call.held = {}

    def _effects(self, call: Call, result: Any, arguments: list[Any]) -> Value | None:
        effects, call.effects = call.effects, None
        assert effects is not None
        effects.pause(self.streams)
        found: dict[str, Any] = {}
        for label, (slot, fill, nodes, constant) in effects.before.items():
            held = slot.get()
            if (nodes is None and held is constant) or label in self.memos:
                continue
            before = nodes or self._global(slot, constant, effects.budget).nodes
            if self._global(slot, held, effects.budget).nodes != before:
                if is_memo(call.code, label, held, fill, result, arguments):
                    self.memos.add(label)
                else:
                    found[f"global {label}"] = held
                    call.replaced.append(before)
        if effects.printed:
            found["output"] = effects.printed
        if effects.actions:
            found["io"] = effects.actions
        if not (found or effects.files):
            return None
        written = {path: self.files.written(path, start) for path, start in effects.files.items()}
        if files := [(path, content) for path, content in written.items() if content is not None]:
            found["files"] = files
        if not found:
            return None
        keys = sorted(found)
        return self._read(call, "effects", keys, [found[key] for key in keys])

    def declare(self, code: Code) -> None:
        if not code.declared:
            code.declared = True
            self.writer.emit({"e": "member", "name": code.name, "file": code.file, "line": code.code.co_firstlineno})

    def _emit(self, call: Call, digest: int, outcome: Value | None, effects: Value | None) -> None:
        self.declare(call.code)
        event: dict[str, Any] = {"e": "call", "id": call.id, "member": call.code.name, "out": digest}
        if call.parent is not None:
            call.parent.kept = True
            event["parent"] = call.parent.id
        if call.inputs is not None:
            event["in"] = self.writer.digest((call.inputs.nodes[0][3], call.inputs.nodes[1:]))
            event["inputs"] = call.inputs.nodes
        optional = {
            "outcome": outcome and outcome.nodes,
            "effects": effects and effects.nodes,
            "replaced": call.replaced,
            "yields": call.yields,
            "via": call.via,
            "seed": call.seed,
            "cut": bool(call.partial & values.TRUNCATED),
            "direct": call.direct,
            "concurrent": not call.ordered,
            "helper": call.helper,
            "causes": sorted(call.causes),
            "stateful": call.code.stateful,
        }
        event.update((key, item) for key, item in optional.items() if item)
        self.writer.emit(event)
