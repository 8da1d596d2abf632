import pytest

from tests.support.tools import require


@pytest.fixture
def crate(project):
    require("cargo")
    return project.without_python()
