"""What released versions stored, in `tests/data/stored/<version>/`. Never change those files.

Each has an export, a dump of the database, and what that version answered about them.
"""

from tests.support.run import ROOT

FOLDER = ROOT / "tests" / "data" / "stored"
# Stands in the files for the scratch folder, since a repo is known by its path.
PLACE = "/scratch"
LATER = {"RATCHET_NOW": "2040-01-01T00:00:00Z"}
