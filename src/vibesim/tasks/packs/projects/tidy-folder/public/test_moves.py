from pathlib import Path


def test_files_move_by_kind(run, write):
    write("in/song.mp3", "la")
    write("in/cat.png", "meow")
    assert run("in") == "cat.png -> images/cat.png\nsong.mp3 -> music/song.mp3"
    assert Path("in/images/cat.png").read_text() == "meow\n"


def test_a_taken_name_gets_a_number(run, write):
    write("in/images/a.png", "old")
    write("in/a.png", "new")
    assert run("in") == "a.png -> images/a-1.png"
