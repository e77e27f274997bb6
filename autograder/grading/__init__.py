"""From answer files to a result: the pipeline, its cache, and scoring."""
