"""Learning a procedure from demonstrations, some of which hold mistakes."""
