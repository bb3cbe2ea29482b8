def test_code_is_escaped_and_never_bold(run, write):
    write("a.txt", "- `a**2 < b**2` is **true**")
    expected = "<ul><li><code>a**2 &lt; b**2</code> is <strong>true</strong></li></ul>"
    assert run("a.txt") == expected


def test_a_backtick_on_its_own_stays(run, write):
    write("a.txt", "`a` and ` b")
    assert run("a.txt") == "<p><code>a</code> and ` b</p>"
