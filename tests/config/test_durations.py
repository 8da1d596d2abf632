import pytest

from realdiff.durations import parse_duration
from realdiff.errors import RefusalError


@pytest.mark.parametrize(("text", "seconds"), [("12h", 43200), ("1.5d", 129600), ("90s", 90), (" 5M ", 300), ("0s", 0)])
def test_durations(text, seconds):
    assert parse_duration(text).total_seconds() == seconds


@pytest.mark.parametrize("text", ["", "12", "h", "-1h", "1w", "1,5d", "infd", "9" * 40 + "d"])
def test_anything_else_is_refused(text):
    with pytest.raises(RefusalError, match="duration"):
        parse_duration(text)
