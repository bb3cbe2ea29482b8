def test_a_number_is_never_used_again(run):
    run("add 2024-03-09 1 food")
    run("add 2024-03-10 2 art")
    run("delete 2")
    assert run("add 2024-03-11 4 art") == "Added #3"
    assert run("total") == "5.00"


def test_deleting_twice_is_refused(run):
    run("add 2024-03-09 1 food")
    run("delete 1")
    run("delete 1", status=2)
