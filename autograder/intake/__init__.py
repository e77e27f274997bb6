"""From a download to submissions, and from a submission to its answer files."""
