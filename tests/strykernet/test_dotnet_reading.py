import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mutant_killer.core.engine import Home
from mutant_killer.core.lines import name_lines
from mutant_killer.core.roles import Role
from mutant_killer.engines.strykernet import StrykerNet
from mutant_killer.engines.strykernet.names import methods_in, plain_name
from mutant_killer.engines.strykernet.patterns import Allowance, allowance, patterns_for

LINES = st.lists(st.tuples(st.text("aé😀\r "), st.booleans()), min_size=1)


@given(LINES, st.sampled_from(["", "\ufeff"]))
def test_the_excluded_spans_are_exactly_the_unchanged_lines(tmp_path_factory, lines, bom):
    file = tmp_path_factory.getbasetemp() / "Spans.cs"
    text = "".join(f"{line}\n" for line, _ in lines)
    file.write_bytes(f"{bom}{text}".encode())
    changed = {number for number, (_, is_changed) in enumerate(lines, 1) if is_changed}
    excluded = patterns_for(file, changed, Allowance("", ""))[1]
    spans = re.findall(r"\{(\d+)\.\.(\d+)\}", excluded)
    units = b"".join(text.encode("utf-16-le")[2 * int(a) : 2 * int(b)] for a, b in spans)
    assert units.decode("utf-16-le") == "".join(f"{line}\n" for line, kept in lines if not kept)


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        ([], Allowance("", "")),
        (["*.cs"], None),
        (["Bands/*.cs", "!**/Other.cs"], Allowance("", "")),
        (["!Bands\\Rat[h-j]ng.cs"], None),
        (["**/App/**"], Allowance("", "")),
        (["**/Rating.cs{1..9}", "!**/R*{2..3}"], Allowance("{1..9}", "{2..3}")),
    ],
)
def test_the_projects_patterns(patterns, expected):
    assert allowance(patterns, Path("/r/App/Bands/Rating.cs"), Path("/r/App")) == expected


@pytest.mark.parametrize(
    "name", ["A.B.C", "A.B.C(1.5d)", 'A.B("x").C(").y(")', "A.B<Int32>.C('(')"]
)
def test_rows_and_fixtures_share_their_methods_name(name):
    assert plain_name(name) == "A.B.C"


def test_nested_classes_are_named_as_the_runtime_names_them(tmp_path):
    (file := tmp_path / "T.cs").write_text(
        "namespace A { namespace B { class C { class D { void E() {} } } } }"
    )
    assert methods_in([file]) == {"A.B.C+D.E"}


def test_roles_follow_the_project_and_not_the_folder(repo):
    package = '<PackageReference Include="NUnit" />'
    repo.write(
        "x/Directory.Build.props",
        f'<Project><ItemGroup Condition="y">{package}</ItemGroup></Project>',
    )
    repo.write("x/A.sln", "").write("x/A/A.csproj", "\ufeff<Project />")
    repo.write("x/A.Tests/A.Tests.csproj", "<Project />")
    locate = StrykerNet().locate
    assert locate(repo.root, "x/A/Scripts/B.cs") == Home("x", "x/A", Role.SOURCE)
    assert locate(repo.root, "x/A.Tests/New.cs") == Home("x", "x/A.Tests", Role.TEST)
    assert locate(repo.root, "x/A/Form.Designer.cs").role is Role.GENERATED
    assert locate(repo.root, "x/A/Migrations/First.cs").role is Role.MIGRATION
    assert locate(repo.root, "x/Loose.cs") is None


def test_lines_are_named_in_runs():
    assert [name_lines([3]), name_lines([9, 3, 4, 5])] == ["line 3", "lines 3-5, 9"]
    assert name_lines(range(1, 30, 2)).endswith("21, 23 and 3 more")
