"""One package for each language, behind the protocol in toolchain.py."""
