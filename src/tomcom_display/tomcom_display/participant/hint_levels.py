"""The steps in which the participant can set the cost of a hint."""

# Multiples of the run's own cost, from the fewest hints to the most.
FACTORS = (4.0, 2.0, 1.0, 0.5, 0.25)


class HintLevels:
    def __init__(self, hint_cost: float, turn_cost: float) -> None:
        # Multiples of a cost of 0 would all be 0, so the turn cost then sets the scale.
        self.costs = [min(factor * (hint_cost or turn_cost), 1e6) for factor in FACTORS]
        if not hint_cost:
            self.costs[-1] = 0.0

    def nearest(self, cost: float) -> int:
        """The level closest to a cost, which the experimenter may have set freely."""
        return min(range(len(self.costs)), key=lambda level: abs(self.costs[level] - cost))
