"""Leads a probe: records the tests' arguments, then gives each target a stage of its own."""

from collections.abc import Callable
from functools import partial

from realdiff.comparison.rounds import Context
from realdiff.engine.redaction import Redactor
from realdiff.errors import RefusalError
from realdiff.events import FindingEvent
from realdiff.findings import Findings, Member, Probe
from realdiff.options import ProbeOptions
from realdiff.probe.conclusion import Conclusions
from realdiff.probe.inquiry import Inquiry
from realdiff.probe.library import Library
from realdiff.probe.recordings import Recordings, record
from realdiff.probe.settings import HOOKS_FILE, ProbeSettings
from realdiff.probe.targets import Catalogue, Target
from realdiff.probe.verdict import alone, joined, with_tests
from realdiff.probe.workers import Setting
from realdiff.report.text import counted, short_name
from realdiff.scheduler.scheduler import Stage
from realdiff.sides import Side
from realdiff.trace.plan import Focus

SPARE = -10
"""The priority of a stage that takes only the slots that the tests leave."""


class Probing:
    def __init__(
        self, context: Context, focus: dict[Side, Focus], redactor: Redactor, on_finding: Callable[[Member], None]
    ) -> None:
        subject, options = context.subject, context.options.probe or ProbeOptions()
        self._context, self._wanted, self._on_finding = context, options.targets, on_finding
        self._settings = settings = _settings(subject.config.probe, options)
        hidden = frozenset(context.edits.kinds) - context.edits.files_of("data")
        self._setting = Setting(subject, context.scope, focus, settings, _hooks(context), {}, hidden)
        self._catalogue, self._library = Catalogue(subject, context.edits), Library(self._setting)
        self._recordings = Recordings()
        rerun = f" --seed {settings.seed}" * bool(settings.seed)
        self._conclusions = Conclusions(context.edits, self._setting.members, redactor, rerun)

    async def run(self) -> str:
        targets, scheduler = await self._catalogue.targets(self._wanted), self._context.scheduler
        if targets:
            await scheduler.complete(Stage("arguments", partial(self._record, targets), priority=SPARE))
            names = [short_name(target.name) for target in targets]
            stages = [
                Stage(
                    f"probe {name if names.count(name) == 1 else target.name}",
                    partial(self._probe, target),
                    priority=SPARE,
                )
                for name, target in zip(names, targets, strict=True)
            ]
            await scheduler.complete(*stages)
        return counted(len(targets), "target")

    async def _record(self, targets: list[Target]) -> str:
        context = self._context
        self._recordings = await record(context.subject, context.scope, targets, self._settings.tests_seconds)
        return f"{counted(sum(map(len, self._recordings.calls.values())), 'call')} recorded"

    async def _probe(self, target: Target) -> str:
        entries = map(self._catalogue.on_both_sides, self._recordings.entries_to(target.members["base"]))
        callers = list({each["base"]: each for each in [*target.callers, *entries]}.values())
        inquiry = Inquiry(self._setting, self._context.edits, self._recordings, self._library, target)
        result = await inquiry.run(callers)
        self._conclusions.add(result)
        if result.divergence:
            member = self._conclusions.member(target, result.divergence, result.pin)
            self._context.emit(FindingEvent(member))
            self._on_finding(member)
        return counted(result.tally.tried, "input")

    def members_with(self, tested: list[Member]) -> list[Member]:
        return joined(self._conclusions.members(), tested)

    def report(self) -> Probe:
        settings = self._settings
        return Probe(seed=settings.seed, max_examples=settings.max_examples, targets=self._conclusions.targets())

    def verdict(self, tested: Findings | None, complete: bool) -> Findings:
        context, notes = self._context, [self._library.failure] * bool(self._library.failure)
        members, strict = self.members_with(tested.members if tested else []), context.options.strict
        if tested:
            return with_tests(tested, self.report(), members, notes, strict)
        return alone(context.edits, self.report(), members, [*context.subject.dependencies.notes, *notes], complete)


def _settings(configured: ProbeSettings, options: ProbeOptions) -> ProbeSettings:
    given = {name: getattr(options, name) for name in ("max_examples", "seed", "tolerance")}
    update = {name: value for name, value in given.items() if value is not None}
    update |= {"ignore": [*configured.ignore, *options.ignore]}
    return configured.model_copy(update=update | {"allow_effects": configured.allow_effects or options.allow_effects})


def _hooks(context: Context) -> str:
    """Like the configuration, it is read from the user's checkout and serves both sides."""
    try:
        return (context.subject.repository.root / HOOKS_FILE).read_text("utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except (OSError, UnicodeDecodeError) as error:
        raise RefusalError(f"{HOOKS_FILE} cannot be read: {error}.", "Make it a file of UTF-8 text.") from error
