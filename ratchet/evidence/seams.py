"""The seam of a verdict: was what was tested the thing that ships?"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.store.records import Record


def is_exact(seam: "Record | None") -> bool:
    if not seam or seam["seamMatch"] != "exact":
        return False
    return (
        bool(seam["testedSeam"].strip()) and seam["testedSeam"].strip() == seam["shipSeam"].strip()
    )


def is_waived(seam: "Record | None") -> bool:
    waiver = seam and seam["waiver"]
    return bool(waiver and waiver["by"].strip() and waiver["reason"].strip())
