"""The file that --emit-test writes: a pytest case for each witness."""

from pathlib import Path
from textwrap import indent

from realdiff.errors import RefusalError
from realdiff.files import check_writable, write_atomically
from realdiff.findings import Probe, Witness
from realdiff.report.text import counted, difference_text, safe, short_name

_HEADER = '"""Written by `realdiff probe`. Each test passes on the base and fails on the change."""\n'


def check_replaceable(path: Path) -> None:
    check_writable(path)
    if path.is_file() and (content := path.read_bytes()).strip() and _HEADER.strip().encode() not in content:
        raise RefusalError(f"--emit-test would replace {path}, which it did not write.", "Give the name of a new file.")


def write(path: Path, probe: Probe) -> list[str]:
    """Returns notes on what was written. With nothing to write, an earlier file stays."""
    witnesses = {target.member_name: target.witness for target in probe.targets if target.witness}
    pinned = [witness for witness in witnesses.values() if witness.test]
    if pinned:
        write_atomically(path, document(pinned).encode())
    return [
        f"Wrote {counted(len(pinned), 'test')} to {path}." if pinned else f"There is no test to write to {path}."
    ] + [
        f"No test pins {short_name(name)}: it would hold a secret, or no simple assertion tells the sides apart."
        for name, witness in witnesses.items()
        if not witness.test
    ]


def document(witnesses: list[Witness]) -> str:
    imports: dict[str, str] = {}
    tests: dict[str, str] = {}
    for witness in witnesses:
        head, _, function = str(witness.test).partition("\n\ndef ")
        name, _, body = function.partition("():\n")
        # Where two tests mean different things by one name, the later imports its own.
        own = [line for line in head.splitlines() if line and imports.setdefault(line.split()[-1], line) != line]
        remarks = [f"# The change alters {safe(difference_text(each))}" for each in witness.differences[:1]]
        while name in tests:
            name += "_too"
        tests[name] = f"def {name}():\n" + indent("".join(f"{line}\n" for line in [*remarks, *own]), "    ") + body
    lines = _merged(sorted(imports.values()))
    return "\n\n".join([f"{_HEADER}\n" + "".join(f"{line}\n" for line in lines), *tests.values()])


def _merged(imports: list[str]) -> list[str]:
    names: dict[str, list[str]] = {}
    for module, _, name in (line.partition(" import ") for line in imports if line.startswith("from ")):
        names.setdefault(module, []).append(name)
    plain = [line for line in imports if line.startswith("import ")]
    return plain + [f"{module} import {', '.join(own)}" for module, own in names.items()]
