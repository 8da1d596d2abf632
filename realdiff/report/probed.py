"""What every report says of a probe, beside its divergent members."""

from collections.abc import Iterator

from realdiff.findings import GENERATED, Evidence, Probe, ProbeTarget
from realdiff.report.text import counted, difference_text, located, short_name


def is_generated(evidence: Evidence) -> bool:
    return evidence.test_id == GENERATED


def was_probed(probe: Probe | None, file: str, name: str) -> bool:
    targets = (each for each in (probe.targets if probe else ()) if each.status != "inconclusive")
    return any((each.file_path, short_name(each.member_name)) == (file, name) for each in targets)


def probe_scope(probe: Probe | None) -> str:
    if probe is None:
        return ""
    inconclusive = sum(target.status == "inconclusive" for target in probe.targets)
    return f"{counted(len(probe.targets), 'function')} probed" + f", {inconclusive} inconclusive" * bool(inconclusive)


def probe_topics(probe: Probe | None) -> Iterator[tuple[str, list[str]]]:
    targets = probe.targets if probe else []
    yield "No divergence", [_quiet(each) for each in targets if each.status == "no_divergence_observed"]
    yield (
        "Inconclusive",
        [f"{_named(each)}: {each.reason}. {each.remedy}" for each in targets if each.reason],
    )
    yield (
        "Exploratory",
        [
            "; ".join([*witness.call.splitlines(), *map(difference_text, witness.differences[:1]), witness.doubt])
            for each in targets
            if (witness := each.exploratory)
        ],
    )


def _named(target: ProbeTarget) -> str:
    return f"{short_name(target.member_name)} ({located(target.file_path, target.line)})"


def _quiet(target: ProbeTarget) -> str:
    lines, guessed = target.unreached_lines, target.guessed_parameters
    remarks = [
        f"{_named(target)}: none observed on {counted(target.compared, 'input')}",
        f"{target.partly_read:,} only partly compared" * bool(target.partly_read),
        f"none ran edited line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:6]))}" * bool(lines),
        f"the type of {', '.join(guessed)} was guessed" * bool(guessed),
    ]
    return "; ".join(filter(None, remarks))
