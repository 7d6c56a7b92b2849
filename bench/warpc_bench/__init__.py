"""The parts of bench/run.py. They need only the standard library."""
