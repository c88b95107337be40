import json
import re
import tarfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from platformdirs import user_cache_path

from mutant_killer.core.errors import ToolError
from mutant_killer.core.mutant import Mutant, Status
from mutant_killer.core.result import Result
from mutant_killer.render.standard_report import standard_report
from mutant_killer.system import viewer
from mutant_killer.system.cache import cached
from support.repo import run
from support.reports import pitest_mutant, pitest_xml, stryker_json, stryker_mutant

SECRET = "ghp_0123456789abcdef"
MARKUP = "</script><script>document.title='ran'</script><!--"
JS = f'const a = "😀" + (n >= 18);\r\n// {MARKUP}\r\nconst b = "{SECRET}" + (m < 3);\r\n'
JAVA = "package demo;\nclass Calc {\n  int add(int a, int b) {\n    return a + b;\n  }\n}\n"


def from_npm(name):
    def pack(folder):
        ran = run(["npm", "pack", f"{name}@{viewer.VERSION}"], folder)
        assert ran.code == 0, ran

    return next(
        cached(user_cache_path("mutant-killer-tests"), name, viewer.VERSION, pack).glob("*.tgz")
    )


@pytest.fixture(scope="module")
def schema():
    with tarfile.open(from_npm("mutation-testing-report-schema")) as package:
        text = package.extractfile("package/src/mutation-testing-report-schema.json").read()
    return jsonschema.Draft7Validator(json.loads(text))


@pytest.fixture
def reported(repo):
    mutants = [
        stryker_mutant(JS, "n >= 18", "n > 18", "Survived"),
        stryker_mutant(JS, "m < 3", MARKUP),
    ]
    repo.write("src/a.js", JS).write("src/main/java/demo/Calc.java", JAVA).commit()
    repo.write("reports/mutation.json", stryker_json({"src/a.js": (JS, mutants)}))
    return repo.write("reports/mutations.xml", pitest_xml(pitest_mutant(4, "NO_COVERAGE")))


@contextmanager
def registry(status, body=b""):
    """With no status, it never answers."""
    asked, over = [], Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append((self.path, self.headers["Authorization"]))
            if not status:
                over.wait()
                return
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/npm/", asked
        finally:
            over.set()
            server.shutdown()


def analyze(repo, url, *more):
    places = ("--output", "../out", "--cache-dir", "../cache")
    env = {"NPM_CONFIG_REGISTRY": url, "npm_config_registry": url, "GITHUB_TOKEN": SECRET}
    return repo.cli("analyze", "reports", *places, *more, env=env), repo.root / "../out/report.html"


def data_in(page):
    return json.loads(re.search(r'id="report">(.*?)</script>', page.read_text("utf-8"))[1])


def marked(file, mutant):
    """The text that the viewer underlines."""
    start, end = mutant["location"]["start"], mutant["location"]["end"]
    line = file["source"].split("\n")[start["line"] - 1].encode("utf-16-le")
    return line[2 * start["column"] - 2 : 2 * end["column"] - 2].decode("utf-16-le")


@pytest.mark.slow
def test_one_page_holds_every_engine_with_text_inert_and_secrets_blanked(reported, schema):
    with registry(200, from_npm(viewer.PACKAGE).read_bytes()) as (url, asked):
        analyze(reported, url)
        ran, page = analyze(reported, url)
    assert ran.code == 0, ran
    assert len(asked) == 1
    report = data_in(page)
    schema.validate(report)
    assert [
        (marked(f, m), m["status"]) for f in report["files"].values() for m in f["mutants"]
    ] == [
        ("n >= 18", "Survived"),
        ('const b = "***" + (m < 3);', "Killed"),
        ("return a + b;", "NoCoverage"),
    ]
    assert MARKUP in report["files"]["src/a.js"]["source"]
    text = page.read_text("utf-8")
    assert SECRET not in text
    assert text.count("<script") == text.count("</script") == 3

    reported.write("src/a.js", "const other = 1;\n")
    stale = data_in(analyze(reported, url)[1])["files"]["src/a.js"]
    assert "not at hand" in stale["source"]
    assert len(stale["mutants"]) == 2


@pytest.mark.slow
@pytest.mark.parametrize(("status", "words"), [(403, "status 403"), (200, "file that is pinned")])
def test_without_the_viewer_the_verdict_stands_and_no_old_page_stays(reported, status, words):
    reported.write("../out/report.html", "An earlier run's").write("../out/tools.log", "")
    with registry(status, b"alert(1)") as (url, _):
        ran, page = analyze(reported, url, "--threshold", "30")
    assert ran.code == 0, ran
    assert "The HTML report is left out" in ran.text
    assert words in ran.text
    assert not page.exists()


@pytest.mark.slow
def test_past_the_limit_it_is_left_out(reported):
    many = (pitest_mutant(4, index=index) for index in range(20_001))
    reported.write("reports/mutations.xml", pitest_xml(*many))
    with registry(404) as (url, asked):
        ran, page = analyze(reported, url)
    assert (ran.code, asked, page.exists()) == (0, [], False)
    assert "at most 20,000 mutants" in ran.text


def test_a_silent_registry_is_waited_for_once(tmp_path, monkeypatch):
    monkeypatch.setattr(viewer, "_PATIENCE_SECONDS", 0.05)
    with registry(None) as (url, _):
        for words in ("cannot be reached", "earlier in this hour"):
            with pytest.raises(ToolError, match=words):
                viewer.viewer_script(tmp_path, tmp_path, {"npm_config_registry": url}, shell=None)


@pytest.mark.parametrize(("path", "sent"), [("npm/", "Bearer mine"), ("np", None)])
def test_the_users_token_goes_only_to_the_registry_it_is_for(repo, tmp_path, path, sent):
    with registry(404) as (url, asked):
        repo.write(".npmrc", f"\ufeffregistry = {url}\r\n")
        place = url.removeprefix("http:").replace("npm/", path)
        (tmp_path / ".npmrc").write_text(f"{place}:_authToken=${{TOKEN}}\n")
        with pytest.raises(ToolError, match="404"):
            viewer.viewer_script(
                tmp_path, repo.root, {"HOME": str(tmp_path), "TOKEN": "mine"}, shell=None
            )
    assert asked == [(f"/npm/{viewer.PACKAGE}/-/{viewer.PACKAGE}-{viewer.VERSION}.tgz", sent)]


@pytest.mark.slow
@given(
    text=st.text("a \n\r😀\u2028\ufeff"),
    status=st.sampled_from(Status),
    span=st.tuples(*[st.integers(0, 6)] * 4),
)
def test_any_mutant_fits_the_schema_and_lies_in_the_source(schema, text, status, span):
    place = dict(zip(("line", "column", "end_line", "end_column"), span, strict=True))
    mutant = Mutant("id", "a.py", status=status, mutator="m", description="d", **place)
    report = standard_report(Result((mutant,), None), {"a.py": text}, str)
    schema.validate(report)
    file = report["files"]["a.py"]
    assert marked(file, file["mutants"][0]) in file["source"]
