def test_a_heading_and_a_paragraph(run, write):
    write("a.txt", "# Title", "", "Some **bold**", "text.")
    assert run("a.txt") == "<h1>Title</h1>\n<p>Some <strong>bold</strong> text.</p>"


def test_bullets_make_one_list(run, write):
    write("a.txt", "- salt & pepper", "- oil")
    assert run("a.txt") == "<ul><li>salt &amp; pepper</li><li>oil</li></ul>"
