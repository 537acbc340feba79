from tests.support.run import ok, ratchet

PAGE = "memory/ARCHITECTURE.md"


def parts(repo):
    ok("map", "--memory")
    return (repo.path / PAGE).read_text().split("```\n")[1].splitlines()


def test_it_gives_the_main_folders_and_outlasts_ordinary_changes(repo):
    repo.commit(
        {
            "pyproject.toml": '[project]\ndescription = "Makes feeds."\n',
            "src/feeds/__init__.py": '"""Reads calendars."""',
            "src/feeds/formats/__init__.py": '"""One writer for each format."""',
            "vendor/six.py": "",
            "tests/unit/test_dates.py": "",
        }
    )
    assert parts(repo) == [
        "./ — Makes feeds.",
        "src/feeds/ — Reads calendars.",
        "src/feeds/formats/ — One writer for each format.",
        "tests/",
    ]
    repo.commit({"src/feeds/dates.py": '"""Parses dates."""'})
    assert not ok("map", "--memory", "--json").json["changed"]
    assert not (repo.path / ".ratchet").exists()


def test_a_flat_repo_gives_its_files_and_a_wide_one_stays_short(repo):
    repo.commit({"main.py": '"""Starts the server."""'})
    assert parts(repo) == ["main.py — Starts the server."]
    repo.commit({f"part{n}/{name}": "" for n in range(50) for name in ("a.py", "deep/b.py")})
    listed = parts(repo)
    assert (len(listed), listed[-1]) == (41, "and more")


def test_the_users_own_text_is_kept(repo):
    above, below = "# Ours\r\n\r\nCafé first.\r\n".encode("cp1252"), b"\r\nAnd last.\r\n"
    path = repo.write(PAGE, above)
    ok("map", "--memory")
    repo.commit({PAGE: path.read_bytes() + below, "api/a.py": ""})
    ok("map", "--memory")
    data = path.read_bytes()
    assert (data.startswith(above), data.endswith(below), data.count(b"api/\r\n")) == (1, 1, 1)


def test_a_link_is_not_written_through(repo, scratch):
    (repo.path / "memory").symlink_to(scratch / "tmp")
    assert "not a plain folder" in ratchet("map", "--memory").err
    assert ratchet("map", "--memory", "--wire").code == 2
