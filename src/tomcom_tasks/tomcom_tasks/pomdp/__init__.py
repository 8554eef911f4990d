"""POMDPs as plain arrays, Cassandra's file format, and a point-based solver."""
