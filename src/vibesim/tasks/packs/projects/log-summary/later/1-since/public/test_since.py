def test_earlier_requests_are_left_out(run, write):
    write("a.log", "2024-05-01T09:00:00 GET /old 500 1ms", "2024-05-01T11:00:00 GET /new 200 1ms")
    summary = run("a.log --since 2024-05-01T10:00:00")
    assert summary == "requests: 1\nfailed: 0\nskipped: 0\ntop: /new 1"
