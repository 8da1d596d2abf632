import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support.interpreters import traceable_python  # noqa: E402
from tests.support.project import Project  # noqa: E402
from tests.support.sample import LIBRARY  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--alone", action="store_true", help="give each situation a repository of its own (slow)")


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
