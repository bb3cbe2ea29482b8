def test_the_report_leaves_out_other_months_and_years(run):
    run("add 2024-03-31 1 food")
    run("add 2024-04-01 2 food")
    run("add 2023-03-15 4 rent")
    assert run("report 2024-03") == "food 1.00"


def test_equal_categories_go_by_name(run):
    run("add 2024-03-01 3 Zoo")
    run("add 2024-03-02 2 zoo")
    run("add 2024-03-03 5 art")
    assert run("report 2024-03") == "art 5.00\nzoo 5.00"
