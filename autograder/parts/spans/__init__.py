"""The span lab: a count model, and the pieces round a fine-tuned transformer."""
