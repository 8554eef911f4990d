"""How every check ends."""

from collections.abc import Mapping


def verdict(claims: Mapping[str, bool]) -> int:
    """Print whether each claim holds, and give the exit code. It fails if there are none."""
    print()
    for claim, holds in claims.items():
        print(f"{'pass' if holds else 'FAIL'}: {claim}")
    return int(not (claims and all(claims.values())))
