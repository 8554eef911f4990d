"""The types that every package shares: records, topics, parameters, errors and journals."""
