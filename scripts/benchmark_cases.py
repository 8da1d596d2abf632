"""What the benchmark compares. Each edit is a file, the text to replace, and its replacement."""

from dataclasses import dataclass

Edit = tuple[str, str, str]


@dataclass(frozen=True)
class Case:
    release: str
    edit: Edit
    needs: tuple[str, ...] = ()
    base_edit: Edit | None = None
    """Made before the base is committed."""


# The conftest of boltons uses a hook argument that pytest 9 removed.
OLDER_PYTEST = ("pytest<8",)

CASES = {
    "function": Case(
        "tinycss2==1.4.0",
        ("tinycss2/tokenizer.py", "column = pos - last_newline", "column = pos - last_newline - 1"),
        needs=("webencodings",),
    ),
    "refactor": Case(
        "boltons==25.0.0",
        (
            "boltons/iterutils.py",
            "return not is_iterable(obj) or isinstance(obj, (str, bytes))",
            "return isinstance(obj, (str, bytes)) or not is_iterable(obj)",
        ),
        needs=OLDER_PYTEST,
    ),
    "constant": Case("boltons==25.0.0", ("boltons/jsonutils.py", "BLOCKSIZE = 4096", "BLOCKSIZE = 2048"), OLDER_PYTEST),
    "data": Case("pyphen==0.17.2", ("pyphen/dictionaries/hyph_nl_NL.dic", ".aan5", ".aan3")),
    "dependency": Case(
        "tinycss2==1.4.0",
        ("pyproject.toml", "webencodings ==0.5'", "webencodings ==0.5.1'"),
        needs=("webencodings==0.5",),
        base_edit=("pyproject.toml", "webencodings >=0.4'", "webencodings ==0.5'"),
    ),
    "docs": Case("boltons==25.0.0", ("README.md", "# Boltons", "# The Boltons"), OLDER_PYTEST),
}

RATE_EDIT = ("rate.py", "return n * 2", "return n * 2 + (n == 7)")


def synthetic_suite(tests: int, calls: int, sleep: float) -> dict[str, str]:
    """Every call reaches the edited member, and one of them changes."""
    return {
        "pyproject.toml": "",
        "rate.py": "def rate(n):\n    return n * 2\n",
        "cost.py": "from rate import rate\n\ndef cost(n):\n    return rate(n) + 1\n",
        "test_cost.py": f"""\
import time
import pytest
from cost import cost

@pytest.mark.parametrize("test", range({tests}))
def test_cost(test):
    time.sleep({sleep})
    for n in range(test * {calls}, (test + 1) * {calls}):
        assert cost(n) > 0
""",
    }
