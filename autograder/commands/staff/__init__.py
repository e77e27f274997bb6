"""The commands that only staff have. Bundles leave this folder out."""
