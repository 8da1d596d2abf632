"""A lending library, and changes to it. Each change is a dict of files, as Project.change takes them."""

_FEES = """
    DAILY_CENTS = 25


    def billable_days(days_late):
        return max(days_late - {grace}, 0)
"""

LIBRARY = {
    "lending/__init__.py": "",
    "lending/fees.py": _FEES.format(grace=2),
    "lending/notices.py": """
        from lending.fees import DAILY_CENTS, billable_days


        def overdue_notice(title, days_late):
            return {"title": title, "cents": billable_days(days_late) * DAILY_CENTS}
    """,
    "tests/test_notices.py": """
        from lending.notices import overdue_notice


        def test_late_books_cost_money():
            assert overdue_notice("Emma", 10)["cents"] > 0


        def test_books_on_time_are_free():
            assert overdue_notice("Emma", 0)["cents"] == 0
    """,
}

SILENT_CHANGE = {"lending/fees.py": _FEES.format(grace=3)}
"""Makes overdue_notice charge 175 cents in place of 200, and no test fails."""
BREAKING_CHANGE = {"lending/fees.py": _FEES.format(grace=30)}
REFACTOR = {"lending/fees.py": _FEES.replace("max(days_late - {grace}, 0)", "days_late - 2 if days_late > 2 else 0")}
