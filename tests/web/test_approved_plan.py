"""An approved plan on its task's page."""

from ratchet.board import approved_plans
from tests.support.board import new
from tests.support.review import PAGE
from tests.support.run import ok


def test_the_plan_is_shown_as_text(repo, ui):
    approved_plans.save("a", "1. Port the <b>lexer</b>")
    ok("task", "plan", new(), "--session", "a")
    section = ui.get(PAGE).text.split('id="plan"')[1].split("</section>")[0]
    assert "1. Port the &lt;b&gt;lexer&lt;/b&gt;" in section
