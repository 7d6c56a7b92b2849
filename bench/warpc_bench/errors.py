"""The two ways in which a measurement comes to nothing. The message says why."""


class Skipped(Exception):
    """This machine lacks something that the measurement needs."""


class Failed(Exception):
    """A build failed, a program crashed or hung, or a result was wrong."""
