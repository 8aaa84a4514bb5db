"""Exact arithmetic and decision procedures. Nothing here knows about poker."""
