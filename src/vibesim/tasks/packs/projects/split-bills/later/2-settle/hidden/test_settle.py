HEADER = "payer,amount,shared_by"


def test_the_largest_are_found_again_after_each_payment(run, write):
    write("trip.csv", HEADER, "Ana,7,Cy", "Ben,3,Cy", "Ben,3,Di", "Ana,1,Di")
    assert run("trip.csv --settle").splitlines() == [
        "Cy pays Ana 8.00",
        "Di pays Ben 4.00",
        "Cy pays Ben 2.00",
    ]


def test_people_who_are_even_pay_nothing(run, write):
    write("trip.csv", HEADER, "Ana,0.10,Ben", "Ana,0.20,Ben", "Ben,0.30,Ana")
    assert run("trip.csv --settle") == ""
