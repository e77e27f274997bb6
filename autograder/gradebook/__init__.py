"""A whole class: its uploads, whose they are, staff's decisions, the competition, similar code and exports."""
