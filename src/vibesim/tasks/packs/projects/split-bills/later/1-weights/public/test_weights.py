def test_a_couple_takes_two_parts(run, write):
    write("trip.csv", "payer,amount,shared_by", "Ben,30,Ana*2;Ben")
    assert run("trip.csv") == "Ana -20.00\nBen +20.00"
