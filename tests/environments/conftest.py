import os
import subprocess
import zipfile

import anyio
import pytest
from uv import find_uv_bin

from realdiff.config import Config
from realdiff.languages.detection import detect
from realdiff.languages.python.environments import SITE_FOLDER, build_package, choose_interpreter, prepare_environment
from realdiff.languages.python.environments.declarations import reader_for
from realdiff.sides import SIDES


class Workshop:
    """A repository's two sides, a local package index and a cache, all under one temporary folder."""

    def __init__(self, root, python):
        self.root, self.python, self.log = root, python, root / "log"
        self.trees = {side: root / side for side in SIDES}
        self.repo = self.trees["change"]
        for name in ("wheels", "tmp", "home"):
            (root / name).mkdir()
        self.env = {
            "PATH": str(root / "bin"),
            "HOME": str(root / "home"),
            "TMPDIR": str(root / "tmp"),
            "UV_CACHE_DIR": str(root / "uv"),
            "UV_FIND_LINKS": str(root / "wheels"),
            "UV_NO_INDEX": "1",
            "UV_OFFLINE": "1",
        }
        self.wheel("pytest", "8.0")
        self.write({"tests/test_shop.py": "", "shop/__init__.py": ""})

    def write(self, files, *sides):
        for side in sides or SIDES:
            for name, text in files.items():
                (self.trees[side] / name).parent.mkdir(parents=True, exist_ok=True)
                (self.trees[side] / name).write_text(text)

    def wheel(self, name, version, files=None, requires=()):
        info = f"{name}-{version}.dist-info"
        needs = "".join(f"Requires-Dist: {need}\n" for need in requires)
        files = (files or {f"{name}.py": f"VERSION = {version!r}"}) | {
            f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}",
            f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        }
        path = self.root / "wheels" / f"{name}-{version}-py3-none-any.whl"
        with zipfile.ZipFile(path, "w") as archive:
            for member, text in files.items():
                archive.writestr(member, text)
            archive.writestr(f"{info}/RECORD", "".join(f"{member},,\n" for member in files))
        return path

    def venv(self, folder, *packages):
        folder = self.root / folder
        subprocess.run([self.python, "-m", "venv", "--without-pip", folder], check=True)
        if packages:
            install = [find_uv_bin(), "pip", "install", "-q", "--no-index", "--python", folder, *packages]
            subprocess.run(install, env=self.env | {"TMPDIR": str(self.root)}, cwd=self.root, check=True)
        return folder

    def activate(self, *packages):
        folder = self.venv("active", *packages)
        self.env["VIRTUAL_ENV"] = str(folder)
        return folder

    def program(self, path, script):
        (path := self.root / path).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return path

    def project(self, **settings):
        files = [path.relative_to(self.repo).as_posix() for path in self.repo.rglob("*") if path.is_file()]
        return detect(files, reader_for(self.repo), Config(**settings))

    async def choose(self, **settings):
        return await choose_interpreter(self.repo, self.project(**settings), self.env)

    async def prepare(self, side="change", **settings):
        interpreter = await self.choose(**settings)
        return await prepare_environment(interpreter, self.project(**settings), self.trees, side, self.env, self.log)

    async def prepare_both(self):
        prepared = {}

        async def prepare(side):
            prepared[side] = await self.prepare(side)

        async with anyio.create_task_group() as group:
            for side in SIDES:
                group.start_soon(prepare, side)
        return prepared["base"], prepared["change"]

    async def build(self, environment):
        env = self.env | {"PATH": os.environ["PATH"]}
        return await build_package(environment, self.project(), self.repo, env, self.log)

    def run(self, environment, command):
        env = environment.variables(self.env)
        env["PYTHONPATH"] = os.pathsep.join(str(self.repo / r) for r in (*self.project().source_roots, SITE_FOLDER))
        env["PATH"] = f"{self.repo / SITE_FOLDER / 'bin'}{os.pathsep}{env['PATH']}"
        return subprocess.check_output(command, shell=True, cwd=self.repo, env=env, text=True).strip()


@pytest.fixture
def workshop(tmp_path, modern_python, monkeypatch):
    monkeypatch.setenv("REALDIFF_CACHE_HOME", str(tmp_path / "cache"))
    return Workshop(tmp_path, modern_python)
