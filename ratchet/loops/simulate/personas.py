"""Who is simulated, and what each is asked."""

from typing import NamedTuple

from ratchet.loops.simulate import api

SCENARIOS = {
    "onboarding": "Discover the product, set it up or sign up, and reach a first useful result.",
    "daily-use": "Come back on an ordinary day, do the main tasks, and recover from one mistake.",
    "premium-upgrade": "Meet a limit of the free offer, compare plans, pay, and try to cancel.",
}
_KINDS = {
    "power-user": "You use such products all day. You want speed, shortcuts and bulk actions.",
    "casual": "You come now and then, remember little, and give up when a step takes effort.",
    "new-user": "You have never seen this product or its jargon, and follow its words literally.",
    "mobile": "You have a small touch screen and a slow connection, and are often interrupted.",
    "accessibility": "You use a screen reader and a keyboard, and cannot rely on colour or layout.",
    "api-developer": "You build on this product. You want consistent interfaces and clear errors.",
}
_ANSWER = """End with one JSON object that has these keys:
- "summary": how it went, in a sentence or two
- "friction": a list of objects, each with "issue" (what went wrong, in at most twelve plain \
words), "severity" (critical if you could not go on, else high, medium or low) and "where" (a file \
or an endpoint)
- "suggestions": a list of short sentences
Report only what you found here. An empty list is a good answer."""


class Persona(NamedTuple):
    name: str
    outlook: str


def choose(size: int) -> list[Persona]:
    """Return this many personas, taking each kind in turn. The second `casual` is `casual-2`."""
    kinds = list(_KINDS.items())
    personas = []
    for index in range(size):
        lap, place = divmod(index, len(kinds))
        name, outlook = kinds[place]
        if lap:
            name += f"-{lap + 1}"
        personas.append(Persona(name, outlook))
    return personas


def prompt(persona: Persona, scenario: str, url: str | None) -> str:
    """Return the prompt that asks an agent to walk through a scenario as this persona."""
    reach = "Do not start the product, and make no network request."
    if url:
        reach = (
            f"The product runs at {url}. Try its API there by running `{api.COMMAND} /some/path`, "
            "which sends a GET request. Make no other network request."
        )
    parts = {
        "Persona": f"{persona.name}. {persona.outlook}",
        "Scenario": SCENARIOS.get(scenario, scenario),
        "Your task": "Walk through the scenario as this person would, by reading the docs and the "
        f"code in the current folder. Change no file. {reach}",
        "Your answer": _ANSWER,
    }
    return "\n\n".join(f"# {name}\n{body}" for name, body in parts.items())
