def test_debtors_pay_the_creditor(run, write):
    write("trip.csv", "payer,amount,shared_by", "Ana,30,Ana;Cy;Ben")
    assert run("trip.csv --settle") == "Ben pays Ana 10.00\nCy pays Ana 10.00"
