"""Lab `cleaning`: prepare tweets."""
