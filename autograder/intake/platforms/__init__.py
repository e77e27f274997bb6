"""One module for each platform: its download, its list of the class, and its import of grades."""
