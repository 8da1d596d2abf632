"""Real repositories, interpreters and runs of the command line, for tests."""
