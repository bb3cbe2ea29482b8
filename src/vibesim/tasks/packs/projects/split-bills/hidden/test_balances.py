import pytest

HEADER = "payer,amount,shared_by"


def test_two_odd_cents_go_to_two_people(run, write):
    write("trip.csv", HEADER, "Zed,0.29,Cy;Ana;Ben")
    assert run("trip.csv") == "Ana -0.10\nBen -0.09\nCy -0.10\nZed +0.29"


def test_people_who_are_even_are_shown(run, write):
    write("trip.csv", HEADER, "Ben,1.15,Ana", "Ana,1.15,Ben")
    assert run("trip.csv") == "Ana +0.00\nBen +0.00"


def test_spaces_around_names_do_not_matter(run, write):
    write("trip.csv", HEADER, "Mary Lou ,8, Ben ; Mary Lou")
    assert run("trip.csv") == "Ben -4.00\nMary Lou +4.00"


@pytest.mark.parametrize("amount", ["ten", "-4"])
def test_a_bad_amount_is_refused_with_its_line(run, write, amount):
    write("trip.csv", HEADER, "Ana,5,Ben", f"Ana,{amount},Ben")
    assert "line 3" in run("trip.csv", status=2)
