"""Builds the agent with the user's JDK, once."""

import io
import re
import shutil
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from realdiff.errors import RefusalError, ToolError
from realdiff.files import remove_tree, write_atomically
from realdiff.languages.java.build_tool import BuildTool
from realdiff.languages.toolchain import TRACERS, tracer_digest
from realdiff.scheduler.processes import capture, run_process, tail
from realdiff.workspace.store import cached

OLDEST_JAVA = 17
_ASM_VERSION = "9.8"
_ASM_JAR = re.compile(r"asm-9\.([1-9]\d*)(\.\d+)?\.jar")
# The subject may have an ASM of its own. A name of equal length can be replaced without parsing a class file.
_ASM_PACKAGE, _OWN_PACKAGE = b"org/objectweb/asm", b"realdiff/bytecode"
_MANIFEST = "Manifest-Version: 1.0\nPremain-Class: realdiff.Agent\nCan-Retransform-Classes: true\n"
# Maven fetches an extension without the help of any plugin.
_FETCHING_POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>realdiff</groupId><artifactId>agent</artifactId><version>0</version><packaging>pom</packaging>
  <build><extensions><extension>
    <groupId>org.ow2.asm</groupId><artifactId>asm</artifactId><version>{_ASM_VERSION}</version>
  </extension></extensions></build>
</project>"""
# The agent runs while the JDK's own classes load, where linking a string concatenation would need them.
COMPILER_OPTIONS = (
    f"-source {OLDEST_JAVA} -target {OLDEST_JAVA} -encoding UTF-8 -proc:none -XDstringConcat=inline "
    "--add-exports java.base/jdk.internal.misc=ALL-UNNAMED -J-XX:TieredStopAtLevel=1"
).split()


@dataclass(frozen=True)
class Agent:
    jar: Path
    identity: str

    def options(self, plan: Path) -> list[str]:
        return [f"-Xbootclasspath/a:{self.jar}", f"-javaagent:{self.jar}={plan}"]


async def build_agent(tool: BuildTool, cwd: Path, env: Mapping[str, str], log: Path) -> Agent:
    compiler, version = await _find_compiler(cwd, env)
    identity = sha256(f"{tracer_digest('java')} {version}".encode()).hexdigest()[:24]

    async def build(folder: Path) -> None:
        asm = find_asm(tool, env) or await _fetch_asm(tool, cwd, env, folder / "scratch", log)
        classes = folder / "scratch/classes"
        sources = map(str, sorted((TRACERS / "java/realdiff").glob("*.java")))
        command = [compiler, *COMPILER_OPTIONS, "-cp", str(asm), "-d", str(classes), *sources]
        if await run_process(command, cwd=folder, env=env, log=log):
            raise ToolError(f"The Java agent does not compile with {version}:\n{tail(log)}", "Try another JDK.")
        write_atomically(folder / "agent.jar", _packed(classes, asm))
        remove_tree(folder / "scratch")

    return Agent(await cached(f"java-agent-{identity}", build) / "agent.jar", identity)


async def _find_compiler(cwd: Path, env: Mapping[str, str]) -> tuple[str, str]:
    """That of the JDK which Maven and Gradle would choose, and its version."""
    remedy = f"Install a JDK of version {OLDEST_JAVA} or newer, and point JAVA_HOME at it."
    home = env.get("JAVA_HOME")
    compiler = shutil.which("javac", path=f"{home}/bin" if home else env.get("PATH"))
    if compiler is None:
        raise ToolError(f"There is no javac in {f'{home}/bin' if home else 'PATH'}.", remedy)
    release = Path(compiler).resolve().parents[1] / "release"
    if release.is_file():
        said = release.read_text(errors="replace")
    else:
        answer = await capture([compiler, "-version"], cwd=cwd, env=env)
        said = (answer.stdout + answer.stderr).decode(errors="replace")
    version = re.search(r'(?:JAVA_VERSION="|javac )((\d+)[^"\s]*)', said)
    if version is None:
        raise ToolError(f"{compiler} does not say its version: {said.strip()}", remedy)
    if int(version[2]) < OLDEST_JAVA:
        raise RefusalError(f"The JDK has version {version[1]}, which is too old for realdiff's agent.", remedy)
    return compiler, f"JDK {version[1]}"


def find_asm(tool: BuildTool, env: Mapping[str, str]) -> Path | None:
    """Maven's own plugins use it, and Gradle comes with it."""
    home = Path(env.get("HOME", "/"))
    found = [*home.glob(".m2/repository/org/ow2/asm/asm/*/*.jar")]
    found += Path(env.get("GRADLE_USER_HOME", home / ".gradle")).glob("wrapper/dists/*/*/*/lib/asm-9*.jar")
    if tool.is_gradle and (gradle := shutil.which(tool.program, path=env.get("PATH"))):
        installed = Path(gradle).resolve().parents[1]
        found += [*installed.glob("lib/asm-9*.jar"), *installed.glob("libexec/lib/asm-9*.jar")]
    return _newest(found)


def _newest(jars: Iterable[Path]) -> Path | None:
    versions = {
        jar: int(found[1]) for jar in jars if (found := _ASM_JAR.fullmatch(jar.name)) and zipfile.is_zipfile(jar)
    }
    return max(versions, key=versions.__getitem__, default=None)


async def _fetch_asm(tool: BuildTool, cwd: Path, env: Mapping[str, str], scratch: Path, log: Path) -> Path:
    """The build tool knows the user's mirrors and proxies."""
    write_atomically(scratch / "pom.xml", _FETCHING_POM.encode())
    fetching = ["-B", "-f", str(scratch / "pom.xml"), f"-Dmaven.repo.local={scratch}", *tool.settings, "validate"]
    # Gradle's wrapper downloads its distribution before anything else.
    command = [tool.program, *(["--version"] if tool.is_gradle else fetching)]
    status = await run_process(["/bin/sh", "-c", '"$@"', "sh", *command], cwd=cwd, env=env, log=log)
    if found := _newest(scratch.glob("org/ow2/asm/asm/*/*.jar")) or find_asm(tool, env):
        return found
    raise ToolError(
        f"`{tool.program}` (status {status}) did not provide ASM, which the Java agent needs:\n{tail(log, 8)}",
        f"Check that it is installed and online, or put org.ow2.asm:asm:{_ASM_VERSION} in ~/.m2/repository.",
    )


def _packed(classes: Path, asm: Path) -> bytes:
    with zipfile.ZipFile(asm) as library:
        files = {name: library.read(name) for name in library.namelist() if re.fullmatch(r"org/.*\.class", name)}
    files |= {file.relative_to(classes).as_posix(): file.read_bytes() for file in classes.rglob("*.class")}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", _MANIFEST)
        for name, content in sorted(files.items()):
            jar.writestr(
                name.encode().replace(_ASM_PACKAGE, _OWN_PACKAGE).decode(), content.replace(_ASM_PACKAGE, _OWN_PACKAGE)
            )
    return packed.getvalue()
