def test_the_time_itself_counts_in_a_log_out_of_order(run, write):
    write(
        "a.log",
        "noise",
        "2024-05-01T10:00:00 GET /a 200 1ms",
        "2024-05-01T09:59:59 GET /b 500 1ms",
        "2024-06-01T00:00:00 GET /a 500 1ms",
    )
    summary = run("a.log --since 2024-05-01T10:00:00")
    assert summary == "requests: 2\nfailed: 1\nskipped: 1\ntop: /a 2"
