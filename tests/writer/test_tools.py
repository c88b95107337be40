import shutil

import pytest

from mutant_killer.writer import tools
from support.anthropic_server import Reply, answer, draft, tool_call


@pytest.fixture
def use(start, brief):
    """Gives what Claude is shown for each call."""

    def use(*calls, at_once=False):
        if at_once:
            calls = [Reply(tuple(call.content[0] for call in calls), "tool_use")]
        writer, claude = start([*calls, answer(draft("it()"))])
        writer.converse(brief).ask()
        return [request.last for request in claude.requests[1:]]

    return use


def test_claude_can_read_search_and_list(use, repo):
    repo.write("src/né w.js", "one\r\nTwo(\r\n").write("src/deep/a.js", "two(").write("b", "two(")
    repo.write("test/age.test.js", "older than the brief").commit()

    assert use(
        tool_call("read", path="./src/né w.js", first_line=2),
        tool_call("search", text="TWO(", path="src/"),
        tool_call("list"),
        tool_call("list", path="src"),
        tool_call("read", path="test/age.test.js"),
    ) == [
        "2| Two(",
        "src/deep/a.js:1: two(\nsrc/né w.js:2: Two(",
        "b\nsrc/\ntest/",
        "deep/\nné w.js",
        "1| it('accepts 30', () => {});",
    ]


def test_only_tracked_files_can_be_seen(use, repo, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "file").write_text("private")
    repo.write("committed.env", "private").write("swapped/file", "public").write("open", "public")
    links = {"out": outside / "file", "to-env": ".env", "to-git": ".git/note", "loop": "loop"}
    for name, target in (links | {"fine": "open"}).items():
        (repo.root / name).symlink_to(target)
    repo.commit()
    repo.write(".gitignore", "*.env\n")
    hidden = [".env", "untracked", ".git/note", "committed.env"]
    for path in hidden:
        repo.write(path, "private")
    shutil.rmtree(repo.root / "swapped")
    (repo.root / "swapped").symlink_to(outside)

    for paths in (hidden, links, ["../outside/file", str(outside / "file"), "swapped/file", "\0"]):
        [shown] = use(*(tool_call("read", path=path) for path in paths), at_once=True)
        assert shown.count("That is no tracked file.") == 4
    searched, listed, above, linked = use(
        tool_call("search", text="private"),
        tool_call("list"),
        tool_call("list", path=".."),
        tool_call("read", path="fine"),
    )
    assert searched == "Nothing found."
    assert listed.split() == ["fine", "loop", "open", "out", "swapped/", "to-env", "to-git"]
    assert above.startswith("No tracked file")
    assert linked == "1| public"


def test_output_is_bounded(use, repo):
    repo.write("long", "a line\n" * 50_000).write("image", b"\x89PNG\0a line").commit()
    read, searched, binary = use(
        tool_call("read", path="long"),
        tool_call("search", text="line"),
        tool_call("read", path="image"),
    )

    for shown in (read, searched):
        assert len(shown) < tools.MOST_OUTPUT + 100
        assert "There is more" in shown
    assert searched.startswith("long:1:")
    assert "binary" in binary


def test_a_search_out_of_time_says_so(use, repo, monkeypatch):
    monkeypatch.setattr(tools, "SEARCH_SECONDS", 0)
    repo.write("a", "text").commit()

    assert "ran out of time" in use(tool_call("search", text="text"))[0]


def test_wrong_calls_are_answered_with_what_is_wrong(use, repo):
    repo.write("a", "text").commit()
    calls = [tool_call("write"), tool_call("read"), *[tool_call("read", path="a")] * 5]
    [shown] = use(*calls, at_once=True)

    assert "The tools are: read, search, list." in shown
    assert "Field required" in shown
    assert shown.count("1| text") == 4
    assert "At most 6 calls" in shown
