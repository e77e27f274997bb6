"""Which student each upload belongs to."""
