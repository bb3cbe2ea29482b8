def test_numbered_lines_make_a_list(run, write):
    write("a.txt", "1. mix", "2. bake")
    assert run("a.txt") == "<ol><li>mix</li><li>bake</li></ol>"
