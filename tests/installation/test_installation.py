"""What a new user gets: the wheel, and the README's first screen."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

from tests.support.sample import SILENT_CHANGE

ROOT = Path(__file__).parents[2]


def test_a_wheel_installed_elsewhere_runs_a_comparison(library, tmp_path):
    def uv(*arguments):
        subprocess.run([find_uv_bin(), "--quiet", *arguments], cwd=tmp_path, check=True)

    uv("build", "--python", sys.executable, "--out-dir", "dist", ROOT)
    uv("venv", "--python", sys.executable, "installed")
    uv("pip", "install", "--python", "installed", *tmp_path.glob("dist/*.whl"))
    library.change(SILENT_CHANGE)
    command = [tmp_path / "installed/bin/realdiff", library.root, "--base", "main", "--pr", "HEAD"]
    run = subprocess.run(command, cwd=tmp_path, env=library.env, capture_output=True, text=True)
    assert (run.returncode, "UNEXPECTED  overdue_notice" in run.stdout) == (1, True), run.stderr


def test_the_readme_shows_what_the_demo_prints(project):
    demo = runpy.run_path(str(ROOT / "scripts/repositories.py"))
    repo = demo["create"](project.folder / "demo", demo["SHOP"])
    demo["edit"](repo, *demo["ROUNDS_TO_EVEN"])
    shown = re.search(r"\$ realdiff\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]

    def without_time(text):
        return re.sub(r"[\d.]+ s\)", "", text).strip()

    assert without_time(project.run(repo).stdout) == without_time(shown)


def test_links_between_pages_lead_somewhere():
    pages = [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"]\(([\w./-]+)[#)]", page.read_text())]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
