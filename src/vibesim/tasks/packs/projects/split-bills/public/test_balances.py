def test_a_bill_is_split_equally(run, write):
    write("trip.csv", "payer,amount,shared_by", "Ana,30.00,Ana;Ben;Cy")
    assert run("trip.csv") == "Ana +20.00\nBen -10.00\nCy -10.00"


def test_the_first_named_pays_the_odd_cent(run, write):
    write("trip.csv", "payer,amount,shared_by", "Ana,10,Cy;Ben;Ana")
    assert run("trip.csv") == "Ana +6.67\nBen -3.33\nCy -3.34"
