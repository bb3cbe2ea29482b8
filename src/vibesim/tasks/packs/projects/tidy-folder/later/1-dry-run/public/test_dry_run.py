from pathlib import Path


def test_a_dry_run_moves_nothing(run, write):
    write("in/cat.png", "meow")
    assert run("in --dry-run") == "cat.png -> images/cat.png"
    assert Path("in/cat.png").exists()
