import pytest

from ratchet.loops.lever import keep_rule, scorer
from ratchet.loops.lever.keep_rule import Mark, Rule


@pytest.mark.parametrize(
    ("samples", "iterations", "tabled"),
    [(5, 20, 3.833), (2, 1, 2.920), (3, 5, 3.747), (11, 50, 3.552), (61, 2, 1.980)],
)
def test_the_threshold_matches_the_t_table(samples, iterations, tabled):
    assert keep_rule.t_threshold(samples, iterations) == pytest.approx(tabled, abs=0.001)


@pytest.mark.parametrize(
    ("samples", "mark", "scores", "order", "is_kept", "after"),
    [
        (3, Mark(0.812, False), [0.813, 0.813], "cc", True, Mark(0.813, False)),
        (3, Mark(1, False), [1.0005], "c", False, Mark(1, False)),
        (3, Mark(1, False), [9, 1, 1, 2, 2, 3, 3, 1], "cccicici", False, Mark(2, True)),
        (3, Mark(1, True), [99, 20, 1, 21, 2, 22, 3], "ccicici", True, Mark(21, True)),
        (3, Mark(1, True), [9, 3, 1, 4, 2, 5, 3], "ccicici", False, Mark(2, True)),
        (3, Mark(1, True), [9, 2, 2, 2, 2, 2, 2], "ccicici", False, Mark(2, True)),
        (5, Mark(0, True), [1, 1, 1, *[1, 0] * 4], "c" + "ci" * 5, False, Mark(0.2, True)),
        (5, Mark(0, True), [1, *[1, 0] * 5], "c" + "ci" * 5, True, Mark(1, True)),
        (20, Mark(0, True), [1, *[1, 0, 1, 1] * 10], "c" + "ci" * 20, True, Mark(1, True)),
        (1, Mark(1, False), [2], "c", True, Mark(2, False)),
    ],
)
def test_the_rule(samples, mark, scores, order, is_kept, after):
    asked = []

    def side(name):
        return lambda: (asked.append(name), scores[len(asked) - 1])[1]

    verdict = Rule(samples=samples).judge(mark, side("c"), side("i"))
    assert ("".join(asked), verdict.objection is None, verdict.mark) == (order, is_kept, after)


@pytest.mark.parametrize("said", ["", "1e999", "-inf", "1_0", "0,5", "85%", "1\ndone", "0x1f"])
def test_what_is_no_score(said):
    with pytest.raises(scorer.NoScore):
        scorer.number(said)


def test_the_score_is_the_last_line():
    assert scorer.number("7 passed\n -1.5e2 \n\n") == -150
