def test_only_three_paths_are_shown_and_ties_go_by_name(run, write):
    write("a.log", *(f"2024-05-01T10:00:00 GET /{path} 200 1ms" for path in "dzcbz"))
    assert run("a.log").splitlines()[3:] == ["top: /z 2", "top: /b 1", "top: /c 1"]


def test_failures_start_at_500(run, write):
    write("a.log", *(f"2024-05-01T10:00:00 GET / {status} 1ms" for status in (404, 499, 500)))
    assert run("a.log").splitlines()[1] == "failed: 1"


def test_empty_lines_do_not_count(run, write):
    write("a.log", "", "")
    assert run("a.log") == "requests: 0\nfailed: 0\nskipped: 0"


def test_five_words_are_not_yet_a_request(run, write):
    write("a.log", "2024-05-01T10:00:00 GET /a OK 5ms", "2024-05-01T10:00:00 GET /a 200 slow")
    assert run("a.log") == "requests: 0\nfailed: 0\nskipped: 2"


def test_a_missing_file_is_refused(run):
    run("gone.log", status=2)
