"""Joins the parts: it schedules the test runs that the engine asks for."""
