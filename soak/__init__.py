"""A long run on a bench of stand-ins under random faults, and the promises that it must keep."""
