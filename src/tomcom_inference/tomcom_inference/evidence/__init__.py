"""Steps, gaze and shown hints, joined into the numbered evidence stream."""
