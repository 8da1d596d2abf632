import json

from tests.support.interpreters import ENVIRONMENTS
from tests.support.project import Project, Run


class ProbedProject(Project):
    """Hypothesis is fetched once for all tests."""

    def __init__(self, folder):
        super().__init__(folder)
        (shared := ENVIRONMENTS / "probe").mkdir(exist_ok=True)
        (folder / "cache").mkdir()
        (folder / "cache" / "environments").symlink_to(shared)

    def probe(self, *options) -> Run:
        return self.compare(*options, command="probe")

    def compare(self, *options, command="compare") -> Run:
        path = self.folder / "findings.json"
        path.unlink(missing_ok=True)
        run = self.run(command, "--findings", path, *options)
        run.findings = json.loads(path.read_text()) if path.exists() else {}
        return run
