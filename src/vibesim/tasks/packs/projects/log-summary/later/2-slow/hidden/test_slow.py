def test_the_median_of_an_even_number_lies_between(run, write):
    write("a.log", *(f"2024-05-01T10:00:00 GET /a?n={n} 200 {n}ms" for n in (900, 1, 4, 7)))
    assert run("a.log --slow") == "/a 5.5ms"


def test_every_recent_path_is_shown(run, write):
    recent = [f"2024-05-02T10:00:00 GET /{path} 200 3ms" for path in "dcba"]
    write("a.log", "2024-05-01T10:00:00 GET /d 200 99ms", *recent)
    assert run("a.log --slow --since 2024-05-02T00:00:00").splitlines() == [
        f"/{path} 3.0ms" for path in "abcd"
    ]
