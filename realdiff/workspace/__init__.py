"""The private folders of a run, and their removal however the run ends."""
