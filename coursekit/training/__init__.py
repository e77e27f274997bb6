"""Training and prediction for the labs, through the Trainer of the transformers library.

Start at `train` in loop.py and `predict` in prediction.py. examples.py describes the data that both take.
"""
