def test_backticks_make_code(run, write):
    write("a.txt", "Type `ls` now")
    assert run("a.txt") == "<p>Type <code>ls</code> now</p>"
