def test_blocks_end_each_other_without_empty_lines(run, write):
    write("a.txt", "one", "### Two", "three", "- four", "", "", "- five")
    assert run("a.txt").splitlines() == [
        "<p>one</p>",
        "<h3>Two</h3>",
        "<p>three</p>",
        "<ul><li>four</li></ul>",
        "<ul><li>five</li></ul>",
    ]


def test_near_misses_are_plain_text(run, write):
    write("a.txt", "#tag", "#### deep", "-5 degrees")
    assert run("a.txt") == "<p>#tag #### deep -5 degrees</p>"


def test_bold_works_twice_and_in_headings_and_lists(run, write):
    write("a.txt", "## **a** and **b**", "- **c** and ** alone")
    assert run("a.txt").splitlines() == [
        "<h2><strong>a</strong> and <strong>b</strong></h2>",
        "<ul><li><strong>c</strong> and ** alone</li></ul>",
    ]


def test_markup_in_the_notes_is_shown_as_text(run, write):
    write("a.txt", "# <b> &lt;")
    assert run("a.txt") == "<h1>&lt;b&gt; &amp;lt;</h1>"
