"""Results for people and programs: reports, notebooks, figures, functions and records."""
