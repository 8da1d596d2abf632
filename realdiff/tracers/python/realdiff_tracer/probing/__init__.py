"""The part of `realdiff probe` that runs inside the subject. Unlike the tracer, it calls the subject's code."""
