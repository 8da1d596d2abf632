import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support.interpreters import traceable_python  # noqa: E402
from tests.support.project import Project  # noqa: E402
from tests.support.sample import LIBRARY  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--alone", action="store_true", help="give each situation a repository of its own (slow)")
    parser.addoption("--thorough", action="store_true", help="also run the tests that are too slow for every change")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--thorough"):
        slow = [item for item in items if item.get_closest_marker("thorough")]
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if not item.get_closest_marker("thorough")]


@pytest.fixture(scope="session")
def modern_python():
    return traceable_python()


@pytest.fixture
def project(tmp_path_factory):
    """An empty repository."""
    return Project(tmp_path_factory.mktemp("project"))


@pytest.fixture
def library(project):
    """The sample project, on a branch with no change yet."""
    return project.base(LIBRARY)
