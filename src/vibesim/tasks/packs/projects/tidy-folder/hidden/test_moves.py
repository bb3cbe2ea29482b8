from pathlib import Path


def test_extensions_ignore_case_and_the_rest_is_other(run, write):
    for name in ("a.JPG", "b.zip", "notes"):
        write(f"in/{name}", "x")
    assert run("in") == "a.JPG -> images/a.JPG\nb.zip -> other/b.zip\nnotes -> other/notes"
    assert not Path("in/a.JPG").exists()


def test_hidden_files_and_subfolders_stay(run, write):
    write("in/.secret.txt", "x")
    write("in/album.png/a.png", "x")
    assert run("in") == ""
    assert Path("in/.secret.txt").exists()
    assert Path("in/album.png/a.png").exists()


def test_nothing_is_overwritten(run, write):
    write("in/documents/a.b.txt", "first")
    write("in/documents/a.b-1.txt", "second")
    write("in/a.b.txt", "third")
    run("in")
    kept = {file.name: file.read_text() for file in Path("in/documents").iterdir()}
    assert kept == {"a.b.txt": "first\n", "a.b-1.txt": "second\n", "a.b-2.txt": "third\n"}


def test_a_missing_folder_is_refused(run):
    run("gone", status=2)
