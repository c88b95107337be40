"""Names, markers and bodies, whatever text a repository or a model brings."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from mutant_killer.core.marker import Marker, Standing, restate
from mutant_killer.core.naming import branch_names, title_of
from mutant_killer.core.proposal import Harvest
from mutant_killer.core.settings import Settings
from mutant_killer.core.writing import Doubt, Opinion
from mutant_killer.forges import find_forge
from mutant_killer.render.pull_request import commit_message, pull_request_body
from support.shop import MUTANT, proposal

HARVEST = Harvest("1" * 40, "main", "file", "claude")
MARKER = Marker(("a",), ("b",), Standing.PROPOSED)
ROOM = 65_536


@given(st.text(), st.text(), st.sampled_from(["mutant", "file", "run"]))
def test_names_are_plain(path, function, pr_per):
    odd = proposal()
    kills = (MUTANT._replace(path=path * 30, function=function * 30),)
    odd = replace(odd, tests=(replace(odd.tests[0], kills=kills),))

    assert re.fullmatch(r"mutant-killer/[\w-]{1,150}", next(branch_names(odd, pr_per)), re.ASCII)
    assert re.fullmatch(r"[\w.$ -]{1,200}", title_of(odd, pr_per))


def test_outside_a_class_the_file_stands_for_it():
    plain = proposal(function="isAdult")
    assert next(branch_names(plain, "mutant")) == "mutant-killer/fix-age-isAdult-2-0"
    assert title_of(plain, "mutant") == "Kill mutant in age.isAdult"


@given(st.lists(st.text() | st.just("} -->\n@all")).map(tuple))
def test_a_marker_holds_any_text_and_outranks_a_quoted_one(texts):
    marker = Marker(texts, texts, Standing.PROPOSED)
    body = f"{marker.line}\n{MARKER.line}"

    assert marker.line.count(">") == 1
    assert Marker.read(body) == marker
    withdrawn = restate(body, Standing.WITHDRAWN, "Closed.", ROOM)
    assert Marker.read(withdrawn) == replace(marker, standing=Standing.WITHDRAWN)


def test_a_later_releases_pull_request_is_respected_but_never_closed():
    later = MARKER.line.replace("killer:1", "killer:2")
    assert Marker.read(later) == replace(MARKER, standing=Standing.KEPT)
    assert Marker.read('<!-- mutant-killer:1 {"mutants":7} -->') == Marker()


@pytest.mark.slow
@pytest.mark.parametrize(("tests", "each"), [(1000, 1), (1, 1000), (50, 100)])
def test_a_long_body_is_cut_and_says_how_much_is_left_out(tests, each):
    ids = [f"{number:016x}" for number in range(tests * each)]
    mutants = [MUTANT._replace(id=name) for name in ids]
    test = proposal().tests[0]
    shares = (replace(test, kills=tuple(mutants[n::tests])) for n in range(tests))
    marker = Marker(tuple(ids), ("b",), Standing.PROPOSED).within(ROOM // 2)

    body = pull_request_body(
        HARVEST, replace(proposal(), tests=tuple(shares)), marker, (), ROOM, str
    )

    assert ROOM - 1000 < len(body) <= ROOM
    assert Marker.read(body).mutants[:1000] == tuple(ids[:1000])
    assert f"{len(ids) - body.count('became'):,} more mutants" in body
    assert body.endswith("never overwritten.\n")


def test_azures_small_room_holds_a_full_marker_a_kill_and_the_closing_words():
    ids = [f"{number:016x}" for number in range(150)]
    kills = tuple(MUTANT._replace(id=name) for name in ids)
    test = replace(proposal().tests[0], kills=kills, code="x" * 5000)
    marker = Marker(tuple(ids), ("b",), Standing.PROPOSED).within(2000)

    body = pull_request_body(HARVEST, replace(proposal(), tests=(test,)), marker, (), 4000, str)

    assert len(Marker.read(body).mutants) > 90
    assert "became" in body
    assert len(body) <= 4000
    assert body.endswith("never overwritten.\n")


def test_untrusted_text_stays_text_and_secrets_stay_out():
    text = "a | @all <img src=x> [x](http://example.com) ![x](y) #1\n```\n# Title\n/merge s_e_cret"
    mutant = MUTANT._replace(path=text, function=text, code=text, description=text)
    plain = proposal()
    odd = replace(
        plain,
        tests=(
            replace(plain.tests[0], path=text, name=text, code=text, why=text, kills=(mutant,)),
        ),
        scores=(replace(plain.scores[0], path=text),),
        opinions=(Opinion(mutant, Doubt.LOOKS_WRONG, text),),
    )

    body = pull_request_body(
        replace(HARVEST, model=text), odd, MARKER, [text], ROOM, lambda t: t.replace("s_e_cret", "")
    )

    html = MarkdownIt("commonmark").enable("table").render(body)
    prose = re.sub(r"<code.*?</code>", "", html, flags=re.DOTALL)
    assert not re.search(r"<img|<a |<h1|@all|#1|^/merge", prose, re.MULTILINE)
    assert html.count("<td") == 3
    assert "<h3>The model's opinions</h3>" in html
    assert "cret" not in body


@pytest.mark.parametrize(
    "words",
    [
        "fixes #12",
        "Closes: issues acme/shop#12",
        "RESOLVED https://gitlab.com/acme/shop/-/issues/12",
        "implementing SHOP-12",
        "fix GH-12",
        "Done: #12",
    ],
)
def test_quoted_code_and_file_names_close_no_issue(words):
    plain = proposal()
    code = f"// {words}\nconst fixed = close(a - 1);"
    test = replace(plain.tests[0], code=code, name=words, kills=(MUTANT._replace(code=words),))
    marker = Marker(("a",), (f"test/{words}.test.js",), Standing.PROPOSED)

    body = pull_request_body(HARVEST, replace(plain, tests=(test,)), marker, (), ROOM, str)

    assert words not in body + commit_message("Title", marker)
    assert code in body.replace("\u200b", "")
    assert "const fixed = close(a - 1);" in body
    assert Marker.read(body) == marker


@pytest.mark.parametrize(
    ("url", "variables", "server"),
    [
        ("https://github.com/acme/shop", {}, "https://github.com"),
        ("https://me@GitHub.com:443/acme/shop.git/", {}, "https://github.com"),
        ("git@github.com:acme/shop.git", {}, "https://github.com"),
        ("ssh://git@ssh.github.com:443/acme/shop", {}, "https://github.com"),
        ("git@git.test:acme/shop", {"GITHUB_SERVER_URL": "https://git.test/"}, "https://git.test"),
        (
            "git@git.test:acme/shop",
            {"GITHUB_API_URL": "https://git.test/api/v3"},
            "https://git.test",
        ),
        ("https://github.com/acme/shop", {"GITHUB_API_URL": "https://git.test/api/v3"}, None),
        ("https://github.com/acme/shop", {"GITHUB_SERVER_URL": "https://git.test"}, None),
        ("https://github.com.example.com/acme/shop", {}, None),
        ("https://github.com@example.com/acme/shop", {}, None),
        ("https://github.com:8443/acme/shop", {}, None),
        ("https://github.com/acme/shop/tree/main", {}, None),
        ("file://github.com/acme/shop", {}, None),
        ("github.com/acme/shop", {}, None),
    ],
)
def test_a_remote_belongs_only_to_the_server_that_the_token_is_for(url, variables, server):
    forge = find_forge(url, variables, Settings())
    assert (forge and forge.git_url) == (server and f"{server}/acme/shop.git")
