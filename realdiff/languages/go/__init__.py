"""Go: probes in an overlay of the source, and test binaries that are linked once for each side."""
