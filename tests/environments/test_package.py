import shutil

import pytest

from realdiff.errors import BuildError
from realdiff.languages.python.environments import SITE_FOLDER
from tests.support.tools import require

pytestmark = pytest.mark.asyncio

PROJECT = "[project]\nname = 'shop'\nversion = '1.5'\n"
OWN_BACKEND = "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n"
VERSION_FILE = "[tool.setuptools_scm]\nversion_file = 'shop/_version.py'\n"
ASK_VERSION = "python -c 'import importlib.metadata as m; print(m.version(\"shop\"))'"
# A real build backend that needs no package index.
BACKEND = """
import os, pathlib, subprocess, sys, sysconfig, zipfile

def build_wheel(folder, *_, **__):
    version = os.environ["SETUPTOOLS_SCM_PRETEND_VERSION"]
    pathlib.Path("litter").touch()
    name = f"shop-{version}-py3-none-any.whl"
    with zipfile.ZipFile(os.path.join(folder, name), "w") as wheel:
        if os.path.exists("fast.c"):
            link = ["-undefined", "dynamic_lookup"] if sys.platform == "darwin" else []
            include = sysconfig.get_path("include")
            subprocess.run(["cc", "-shared", "-fPIC", *link, "-I", include, "fast.c", "-o", "fast.so"], check=True)
            wheel.write("fast.so", "shop/fast.abi3.so")
        wheel.writestr("shop/__init__.py", "raise SystemExit('the built copy ran')")
        wheel.writestr("shop/__init__.abi3.so", "compiled from the source beside it")
        wheel.writestr("shop/_version.py", f"def show(): print({version!r})")
        info = f"shop-{version}.dist-info"
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\\nName: shop\\nVersion: {version}\\n")
        wheel.writestr(f"{info}/entry_points.txt", "[console_scripts]\\nshop-version = shop._version:show\\n")
    return name
"""
EXTENSION = """
#include <Python.h>
static struct PyModuleDef module = {PyModuleDef_HEAD_INIT, "fast", "compiled", -1};
PyMODINIT_FUNC PyInit_fast(void) { return PyModule_Create(&module); }
"""


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"pyproject.toml": PROJECT},
        {"pyproject.toml": PROJECT + "scripts = {a = 'a:b'}\n" + VERSION_FILE, "shop/_version.py": "", "PKG-INFO": ""},
    ],
)
async def test_plain_projects_need_nothing(workshop, files):
    workshop.activate("pytest")
    workshop.write(files)
    assert not await workshop.build(await workshop.prepare())
    assert not (workshop.repo / SITE_FOLDER).exists()
    assert not workshop.log.exists()


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": PROJECT + "scripts = {till = 'shop:main'}"},
        {"pyproject.toml": "[tool.poetry]\nname = 'shop'\nversion = '1.5'\nscripts = {till = 'shop:main'}"},
        {"setup.py": "setup(name='shop', version=find(), entry_points={'console_scripts': ['till = shop:main']})"},
    ],
)
async def test_static_metadata_is_written_without_a_build(workshop, files):
    workshop.activate("pytest")
    workshop.write(files | {"shop/__init__.py": "__version__ = '1.5'\ndef main(): print('open')"})
    environment = await workshop.prepare()
    assert not await workshop.build(environment)
    assert workshop.run(environment, f"till; {ASK_VERSION}") == "open\n1.5"


@pytest.mark.parametrize(("installed", "written"), [("1.0", True), ("1.5", False)])
async def test_installed_metadata_is_replaced_only_when_stale(workshop, installed, written):
    workshop.wheel("shop", installed)
    workshop.activate("pytest", "shop")
    workshop.write({"pyproject.toml": PROJECT, "shop/about.py": "import importlib.metadata"})
    environment = await workshop.prepare()
    await workshop.build(environment)
    assert workshop.run(environment, ASK_VERSION) == "1.5"
    assert (workshop.repo / SITE_FOLDER).exists() is written


async def test_a_generated_version_file_is_overlaid_and_the_source_still_runs(workshop):
    workshop.activate("pytest")
    pyproject = "[project]\nname = 'shop'\ndynamic = ['version']\n" + OWN_BACKEND + VERSION_FILE
    workshop.write({"pyproject.toml": pyproject, "backend.py": BACKEND})
    environment = await workshop.prepare()
    assert await workshop.build(environment)
    assert not (workshop.repo / "litter").exists()
    assert not list((workshop.root / "tmp").iterdir())
    workshop.repo = shutil.move(workshop.repo, workshop.root / "moved")
    assert workshop.run(environment, f"shop-version; {ASK_VERSION}") == "999.0.0\n999.0.0"


async def test_an_extension_is_compiled_into_the_source_root(workshop):
    require("cc")
    workshop.activate("pytest")
    files = {"pyproject.toml": OWN_BACKEND, "backend.py": BACKEND, "fast.c": EXTENSION}
    workshop.write(files | {"setup.py": "setup(name='shop', ext_modules=[fast])"})
    environment = await workshop.prepare()
    assert await workshop.build(environment)
    assert workshop.run(environment, "python -c 'import shop.fast; print(shop.fast.__doc__)'") == "compiled"


async def test_a_failed_build_shows_its_output(workshop):
    workshop.activate("pytest")
    workshop.write({"pyproject.toml": PROJECT + OWN_BACKEND + VERSION_FILE, "backend.py": "exit('libfoo is missing')"})
    with pytest.raises(BuildError, match="libfoo is missing"):
        await workshop.build(await workshop.prepare())
