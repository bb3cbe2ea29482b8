def test_the_two_kinds_of_list_stay_apart(run, write):
    write("a.txt", "- a", "10. **b**", "- c")
    assert run("a.txt").splitlines() == [
        "<ul><li>a</li></ul>",
        "<ol><li><strong>b</strong></li></ol>",
        "<ul><li>c</li></ul>",
    ]


def test_a_decimal_starts_no_list(run, write):
    write("a.txt", "1.5 litres", "1. pour")
    assert run("a.txt") == "<p>1.5 litres</p>\n<ol><li>pour</li></ol>"
