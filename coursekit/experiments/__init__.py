"""What the `models` and `ablation` labs share: training classifiers, saving each run, and judging the results."""
