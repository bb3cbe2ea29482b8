def test_odd_cents_go_by_person_and_not_by_part(run, write):
    write("trip.csv", "payer,amount,shared_by", "Zed,1.03,Ana*3;Ben;Cy")
    assert run("trip.csv") == "Ana -0.62\nBen -0.21\nCy -0.20\nZed +1.03"


def test_a_weight_may_have_two_digits(run, write):
    write("trip.csv", "payer,amount,shared_by", "Ana,13,Ana; Ben*12")
    assert run("trip.csv") == "Ana +12.00\nBen -12.00"
