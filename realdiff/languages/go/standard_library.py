"""The hooks in Go's standard library: each is one insertion, which moves no line, in a copy of one file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from realdiff.errors import RefusalError
from realdiff.languages.toolchain import TRACERS

TRACER = "realdiff/tracer"
"""The runtime's import path."""
OLDEST, NEWEST = 22, 27
"""The releases, after `1.`, that the hooks were tried in."""
_RUNTIME = "realdiff_"


class Hook(NamedTuple):
    file: str
    anchor: str
    """A pattern for what the code follows, wherever it is found."""
    code: str
    since: int = OLDEST
    until: int = NEWEST


def _entering(signature: str) -> str:
    return rf"^func {re.escape(signature)}\(.*? \{{"


def _note(file: str, signature: str, action: str, arguments: str) -> Hook:
    return Hook(file, _entering(signature), f'{_RUNTIME}.RealdiffNote("{action}", {arguments});')


def _hooked(name: str, call: str) -> str:
    return f"if hook := {name}; hook != nil {{ {call} }};"


_WRITE = (
    f'if f == Stdout || f == Stderr {{ {_RUNTIME}.RealdiffNoteData("print", "", b) }} '
    f'else if f != nil {{ {_RUNTIME}.RealdiffNoteData("write", f.name, b) }};'
)
_REQUEST = f'{_RUNTIME}.RealdiffNote("http", ireq.Method, ireq.URL.RequestURI(), ireq.ContentLength)'
_RANDOM = f"{_RUNTIME}.RealdiffHooks.Random"
_EXIT = _hooked("RealdiffHooks.Exit", "hook(%s)")
_HASH_KEY = (r"^\t\tkey\[i\] = bootstrapRand\(\)", "; key[i] = uint64(i+1) * 0x9e3779b97f4a7c15")

HOOKS = [
    # Each goroutine carries its innermost frame, and starts from that of its creator.
    Hook("runtime/runtime2.go", r"^\tlabels +unsafe\.Pointer", "; realdiffFrame unsafe.Pointer"),
    Hook("runtime/proc.go", r"^\tnewg\.startpc = fn\.fn", "; realdiffInherit(newg, callergp)"),
    # Nothing else runs while the tracer reads.
    Hook(
        "runtime/debug.go", _entering("GOMAXPROCS"), "if realdiffProcessors != 0 { return realdiffSetProcessors(n) };"
    ),
    Hook("runtime/preempt.go", _entering("canPreemptM"), "if realdiffHolds(mp.curg) { return false };"),
    Hook("runtime/mgc.go", _entering("gcStart"), "if realdiffHolds(getg()) { return };"),
    Hook("runtime/mgcmark.go", _entering("gcAssistAlloc"), "if realdiffHolds(gp) { return };"),
    Hook("runtime/panic.go", _entering("fatal"), "if realdiffHolds(getg()) { realdiffPanic(s) };"),
    # The tracer's own garbage would start collections, and those shuffle goroutines.
    Hook("runtime/mgcpacer.go", r"^\tc\.heapMinimum = defaultHeapMinimum", " * 16"),
    # What is sent on a channel.
    Hook("runtime/chan.go", _entering("chansend1"), "realdiffSent(c, elem);"),
    Hook(
        "runtime/select.go",
        r"^retc:",
        "if 0 <= casi && casi < nsends { realdiffSent(scases[casi].c, scases[casi].elem) }",
    ),
    # The end of the process.
    Hook("runtime/exithook.go", _entering("runExitHooks"), _EXIT % "exitCode", until=22),
    Hook("runtime/proc.go", _entering("runExitHooks"), _EXIT % "code", since=23),
    Hook("runtime/panic.go", r"^\t(?=preprintpanics\()", _hooked("RealdiffHooks.Crash", "hook(e)")),
    # The paths of source files.
    Hook("runtime/symtab.go", _entering("(ci *Frames) Next"), "defer realdiffPath(&frame.File);"),
    Hook("runtime/symtab.go", _entering("(f *Func) FileLine"), "defer realdiffPath(&file);"),
    # Chance.
    Hook("runtime/alg.go", *_HASH_KEY, until=26),
    Hook("internal/runtime/maps/runtime_alg.go", *_HASH_KEY, since=27),
    Hook("runtime/map.go", r"^\tr := uintptr\(rand\(\)\)", "; r = uintptr(realdiffMapOrder(uint64(r)))", until=23),
    Hook(
        "runtime/map.go",
        r"^\t+h\.hash0 = uint32\(rand\(\)\)",
        "; h.hash0 = uint32(realdiffMapOrder(uint64(h.hash0)))",
        until=23,
    ),
    Hook(
        "runtime/rand.go",
        _entering("maps_rand"),
        "if order := realdiffMapOrder(0); order != 0 { return order };",
        since=24,
    ),
    Hook("math/rand/rand.go", _entering("(*runtimeSource) Int63"), _hooked(_RANDOM, "return int64(hook() >> 1)")),
    Hook("math/rand/rand.go", _entering("(*runtimeSource) Uint64"), _hooked(_RANDOM, "return hook()")),
    Hook("math/rand/v2/rand.go", r"^func \(\*?runtimeSource\) Uint64\(.* \{", _hooked(_RANDOM, "return hook()")),
    # Effects.
    Hook("os/file.go", _entering("(f *File) Write"), _WRITE),
    Hook("os/file.go", _entering("(f *File) WriteAt"), _WRITE),
    Hook(
        "os/zero_copy_linux.go",
        _entering("(f *File) readFrom"),
        f"if {_RUNTIME}.RealdiffHooks.Note != nil {{ return 0, false, nil }};",
    ),
    _note("os/file.go", "OpenFile", "open", "name, flag"),
    _note("os/file.go", "openDir", "open", "name, O_RDONLY")._replace(since=23),
    _note("os/file.go", "Mkdir", "os.Mkdir", "name"),
    _note("os/file.go", "Chdir", "os.Chdir", "dir"),
    _note("os/file.go", "Chmod", "os.Chmod", "name, mode"),
    _note("os/file.go", "Rename", "os.Rename", "oldpath, newpath"),
    _note("os/file_unix.go", "Remove", "os.Remove", "name"),
    _note("os/file_unix.go", "Symlink", "os.Symlink", "oldname, newname"),
    _note("os/file_unix.go", "Truncate", "os.Truncate", "name, size"),
    _note("os/env.go", "Setenv", "os.Setenv", "key, value"),
    _note("os/env.go", "Unsetenv", "os.Unsetenv", "key"),
    _note("os/exec.go", "StartProcess", "os.StartProcess", "name, argv"),
    Hook(
        "os/exec_posix.go",
        r"^\t(?=sysattr\.Files = make\()",
        _hooked(f"{_RUNTIME}.RealdiffHooks.Environment", "sysattr.Env = hook(name, sysattr.Env)"),
    ),
    Hook("net/net.go", _entering("(c *conn) Write"), f'{_RUNTIME}.RealdiffNoteData("send", "", b);'),
    Hook("net/http/client.go", _entering("send"), f"if ireq.URL != nil {{ {_REQUEST} }};"),
    _note("database/sql/sql.go", "(db *DB) execDC", "sql", "query, args"),
    _note("database/sql/sql.go", "(db *DB) queryDC", "sql", "query, args"),
    _note("database/sql/sql.go", "(s *Stmt) ExecContext", "sql", "s.query, args"),
    _note("database/sql/sql.go", "(s *Stmt) QueryContext", "sql", "s.query, args"),
    # Tests.
    Hook("testing/testing.go", r"^\tif !flag\.Parsed\(\) \{\n\t\tflag\.Parse\(\)\n\t\}", "; realdiffCollect(m)"),
    Hook("testing/testing.go", r"^\tif !ok \|\| shouldFailFast\(\)", " || realdiffSkips(&t.common, testName)"),
    Hook("testing/testing.go", r"^\t(?=fn\(t\)$)", "realdiffBegin(&t.common); defer realdiffRescue(&t.common);"),
    Hook(
        "testing/testing.go", r"^\t<-t\.parent\.barrier.*\n\tt\.\w+\.waitParallel\(\)", "; realdiffContinue(&t.common)"
    ),
    Hook("testing/testing.go", _entering("(t *T) report"), "realdiffEnd(&t.common);"),
    Hook(
        "testing/fuzz.go",
        r"^\t\t\ttestName = fmt\.Sprintf\(.*\n\t\t\}",
        "; if realdiffSkips(&f.common, testName) { return true }",
    ),
    Hook("testing/fuzz.go", r"^\t(?=fn\(f\)$)", "realdiffBegin(&f.common); defer realdiffRescue(&f.common);"),
    Hook("testing/fuzz.go", _entering("(f *F) report"), "realdiffEnd(&f.common);"),
    Hook("testing/run_example.go", _entering("runExample"), "defer realdiffExample(eg, &ok)();"),
    Hook("testing/example.go", _entering("(eg *InternalExample) processRunResult"), "realdiffPrinted = stdout;"),
]


def _unsupported(cause: str) -> RefusalError:
    return RefusalError(
        f"{cause}. realdiff traces Go 1.{OLDEST} to 1.{NEWEST}.",
        f"Put one of those on the PATH, or choose it with a setting such as GOTOOLCHAIN=go1.{NEWEST}.0.",
    )


def release_of(version: str) -> int:
    """Another release is refused even if the hooks fit, as they rely on how its runtime works."""
    found = re.search(r"\bgo1\.(\d+)", version)
    if not (found and OLDEST <= int(found[1]) <= NEWEST):
        raise _unsupported(f"This project's tests would run on {version or 'a Go from before 1.16'}")
    return int(found[1])


def hooked_files(goroot: Path, version: str) -> Iterator[tuple[str, bytes]]:
    """The files that the overlay replaces or adds, by their paths in GOROOT/src."""
    release = release_of(version)
    hooks = [hook for hook in HOOKS if hook.since <= release <= hook.until]
    for file in dict.fromkeys(hook.file for hook in hooks):
        yield file, _with_hooks(goroot / "src" / file, [hook for hook in hooks if hook.file == file]).encode()
    for own, target in (("hooks", ""), ("tracer", f"{TRACER}/")):
        folder = TRACERS / "go" / own
        for added in sorted(folder.rglob("*.go")):
            yield f"{target}{added.relative_to(folder).as_posix()}", added.read_bytes()


def _with_hooks(original: Path, hooks: list[Hook]) -> str:
    text = original.read_text(encoding="utf-8") if original.is_file() else ""
    for hook in hooks:
        text, count = re.subn(hook.anchor, rf"\g<0>{hook.code}", text, flags=re.MULTILINE)
        if not count:
            raise _unsupported(f"{original} is not as it was released")
    if f"{_RUNTIME}." in text:
        text = re.sub(r"^package \w+", rf'\g<0>; import {_RUNTIME} "runtime"', text, count=1, flags=re.MULTILINE)
    return text
