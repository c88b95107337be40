from mutant_killer.render.annotations import annotate
from support.results import mutant, result


def unmoved(path, line):
    return line


def test_a_line_gets_one_annotation_with_all_that_was_missed_on_it():
    mutants = (mutant(), mutant(description="`18` became `0`", tests_run=1), mutant("killed"))

    (annotation,) = annotate(result(*mutants), unmoved).shown

    assert annotation.title == "Tests missed 2 mutants on this line"
    assert annotation.message.startswith(
        "`>=` became `>` and 2 tests still passed\n`18` became `0` and 1 test still passed\n"
    )


def test_survivors_lead_and_one_function_cannot_take_every_place():
    crowd = [mutant(line=line, function="long") for line in range(10, 30)]
    uncovered = mutant("no_coverage", line=1, function="unused")

    annotations = annotate(result(uncovered, *crowd, crowd[5]), unmoved)

    assert [a.line for a in annotations.shown] == [15, 1, 10, 11, 12, 13, 14, 16, 17, 18]
    assert annotations.left_out == 11


def test_a_line_that_the_pull_request_lacks_is_counted_as_left_out():
    annotations = annotate(result(mutant(line=22), mutant(line=3)), lambda _, n: {22: 2}.get(n))

    assert ([a.line for a in annotations.shown], annotations.left_out) == ([2], 1)
