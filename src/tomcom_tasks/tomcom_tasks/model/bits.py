"""Sets of up to 63 small numbers as the bits of one word, for compiled loops."""

from numba.cpython.unsafe.numbers import trailing_zeros

from tomcom_tasks.model.arrays import compiled


@compiled
def lowest(members: int) -> int:
    return int(trailing_zeros(members))  # type: ignore[call-arg]


@compiled
def size(members: int) -> int:
    count = 0
    while members:
        count, members = count + 1, members & (members - 1)
    return count
