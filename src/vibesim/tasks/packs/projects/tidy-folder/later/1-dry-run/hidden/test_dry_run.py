from pathlib import Path


def test_a_dry_run_makes_no_folder_or_file(run, write):
    write("in/cat.png", "meow")
    run("in --dry-run")
    assert [path.name for path in Path("in").iterdir()] == ["cat.png"]


def test_a_dry_run_foresees_the_names_that_it_would_take(run, write):
    for name in ("images/a.png", "a-1.png", "a.png"):
        write(f"in/{name}", "x")
    foreseen = run("in --dry-run")
    assert len(foreseen.splitlines()) == 2
    assert foreseen == run("in")
