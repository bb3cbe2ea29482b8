from pathlib import Path


def test_only_the_last_run_is_undone_and_names_come_back(run, write):
    write("in/a.png", "first")
    run("in")
    write("in/a.png", "second")
    run("in")
    run("in --dry-run")
    run("in --undo")
    assert Path("in/a.png").read_text() == "second\n"
    assert Path("in/images/a.png").read_text() == "first\n"


def test_undo_overwrites_nothing(run, write):
    write("in/a.png", "first")
    run("in")
    write("in/a.png", "second")
    run("in --undo", status=None)
    assert Path("in/a.png").read_text() == "second\n"
    assert Path("in/images/a.png").read_text() == "first\n"


def test_a_folder_that_was_never_tidied_is_refused(run, write):
    write("in/a.png", "x")
    write("other/b.png", "x")
    run("other")
    run("in --undo", status=2)
    run("other --undo")
