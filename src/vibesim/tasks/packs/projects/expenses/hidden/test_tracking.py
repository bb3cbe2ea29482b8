import pytest


def test_the_list_is_by_date_then_by_order_of_adding(run):
    run("add 2024-03-09 9 zoo")
    run("add 2023-12-31 2 food")
    assert run("add 2024-03-09 1 Art") == "Added #3"
    assert run("list").splitlines() == [
        "#2 2023-12-31 2.00 food",
        "#1 2024-03-09 9.00 zoo",
        "#3 2024-03-09 1.00 art",
    ]


def test_the_total_of_nothing_is_zero(run):
    assert run("total") == "0.00"


def test_cents_are_exact(run):
    run("add 2024-02-29 0.29 food")
    run("add 2024-02-29 1.15 food")
    assert run("total") == "1.44"


@pytest.mark.parametrize(
    "expense", ["2023-02-29 5", "2024-03-09 0", "2024-03-09 1.005", "2024-03-09 nan"]
)
def test_a_refused_expense_is_not_saved(run, expense):
    run(f"add {expense} food", status=2)
    assert run("add 2024-03-09 1 food") == "Added #1"
