"""What the languages share whose members are given probes before their tests run."""
