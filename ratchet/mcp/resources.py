"""The resources of an open workspace."""

from ratchet.board.caller import Caller
from ratchet.evidence import ledger as ledgers
from ratchet.evidence import qa, receipt, state
from ratchet.mcp.handles import InvalidRequest
from ratchet.mcp.request import Request
from ratchet.mcp.tool import Result

MIME_TYPE = "application/json"
DESCRIPTIONS = {
    "state": "The objective, decisions, assumptions, open loops, artifacts, defects and runs.",
    "ledger": "The QA ledger: features, their tests, and the defects.",
    "receipt": "Where the work stands, what proves it, and the next step.",
}
_PREFIX = "torque://workspace/"


def uri(handle: str, name: str) -> str:
    return f"{_PREFIX}{handle}/{name}"


def links(handle: str) -> list[dict[str, str]]:
    return [
        {"uri": uri(handle, name), "name": name, "description": about, "mimeType": MIME_TYPE}
        for name, about in DESCRIPTIONS.items()
    ]


def read(request: Request, address: str) -> Result:
    handle, _, name = address.removeprefix(_PREFIX).rpartition("/")
    if not address.startswith(_PREFIX) or name not in DESCRIPTIONS:
        shape = uri("HANDLE", "|".join(DESCRIPTIONS))
        raise InvalidRequest(f"There is no such resource. Ask for {shape}.")
    return _contents(request.caller(handle), name)


def _contents(caller: Caller, name: str) -> Result:
    if name == "receipt":
        return receipt.build(caller)
    with ledgers.reading(caller) as ledger:
        if name == "ledger":
            return qa.contents(ledger)
        collections = (*state.COLLECTIONS, "artifacts", "defects", "runs")
        return ledger.state() | {collection: ledger.find(collection) for collection in collections}
