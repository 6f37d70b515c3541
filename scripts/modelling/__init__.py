"""Procedural models, for the example scenes and the benchmarks."""
