"""Adding a download and its class lists to the stored state."""
