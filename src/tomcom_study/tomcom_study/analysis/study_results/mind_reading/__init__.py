"""How well tomcom read her mind, against what was planted in her and what she answered."""
