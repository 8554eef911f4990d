"""The limits on hints, and the gate that enforces them."""
