"""Telling a luckier random seed from a better lever."""

import re

WARNING = "it changes only a random seed, so the gain is probably luck"

_NUMBER = r"""["']?-?(?:0x[\da-f]+|\d[\d_]*)[a-z]?["']?"""
_SETS_SEED = re.compile(
    rf"""(?ix)
    (?: (?<![\w.:-]) [\w.:-]*?
        (?: seed | random_?state | seed_from_u64 | srand | default_rng | random | prngkey
          | newsource )
        \( \s* {_NUMBER} \s* \)
      | (?<![\w.-]) ["']? [\w.-]*? (?: seed | random[_-]?state ) ["']?
        (?: \s*:\s*int )? \s* (?: :?= | : ) \s* {_NUMBER}
      | --[\w-]*seed \s+ {_NUMBER}
    ) [;,]? [ \t]* (?: (?:\#|//) .* )?
    """
)


def is_only_change(before: str, after: str) -> bool:
    """Return whether two versions set different seeds, and are otherwise the same."""
    if _SETS_SEED.findall(before) == _SETS_SEED.findall(after):
        return False
    return _without_seeds(before) == _without_seeds(after)


def _without_seeds(source: str) -> str:
    return re.sub(r"[\s,]+", "", _SETS_SEED.sub("", source))
