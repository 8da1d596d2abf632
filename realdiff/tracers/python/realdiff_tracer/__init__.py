"""The part of realdiff that runs inside the subject. Standard library only; it never prints or warns."""
