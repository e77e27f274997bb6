"""What leaves the course: the handout, the two bundles, and a student's zip."""
