from pathlib import Path


def test_undo_puts_a_file_back(run, write):
    write("in/cat.png", "meow")
    run("in")
    run("in --undo")
    assert Path("in/cat.png").read_text() == "meow\n"
