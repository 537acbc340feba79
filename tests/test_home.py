from ratchet import home


def test_state_is_private_and_reading_creates_nothing(state):
    assert home.read("a", "b") == b""
    assert not state.exists()
    home.write("a", "b", data=b"x")
    modes = [path.stat().st_mode & 0o777 for path in (state, state / "a", state / "a" / "b")]
    assert (modes, home.read("a", "b")) == ([0o700, 0o700, 0o600], b"x")


def test_the_variable_moves_it(scratch, monkeypatch):
    monkeypatch.setenv("RATCHET_HOME", "~/elsewhere")
    assert home.path("x") == str(scratch / "home" / "elsewhere" / "x")


def test_a_log_stays_bounded_and_keeps_the_newest():
    for number in range(100):
        home.append_record("log", record={"n": number}, max_bytes=100)
    numbers = [record["n"] for record in home.read_records("log")]
    assert 10 <= len(numbers) <= 24
    assert numbers == list(range(100 - len(numbers), 100))


def test_a_torn_line_is_passed_over():
    home.write("log", data=b'{"n": 1}\n{"n\n\xff\n[]\n{"n": 2}\n')
    assert home.read_records("log") == [{"n": 1}, {"n": 2}]
