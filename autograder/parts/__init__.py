"""One package for each part of the course: `checks.py` judges, and `driver.py` runs in the worker."""
