def test_a_deleted_expense_is_gone(run):
    run("add 2024-03-09 1 food")
    run("add 2024-03-10 2 art")
    assert run("delete 1") == "Deleted #1"
    assert run("list") == "#2 2024-03-10 2.00 art"
