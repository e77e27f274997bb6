"""Part 2: train a recurrent network to name the emotion of a tweet.

python main.py                     train, and save the model and a report on it in output/
python main.py --test              the same, and score the test set
python main.py "I miss you all"    label a tweet with the saved model
"""

# BEGIN SOLUTION
import copy
import math
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent / "../../RNN"))  # where the provided utils.py is

# END SOLUTION
import torch
import utils
from models import RecurrentNetwork
from torch import nn
from torch.optim import Optimizer
from torch.utils.data import DataLoader

BATCH_SIZE = 128
EMBEDDING_DIM = 100
FRESH_START = False  # True preprocesses again; False loads the saved result, unless the data has changed
# BEGIN SOLUTION
MAX_EPOCHS = 10
PATIENCE = 2  # training stops after this many epochs in a row with no improvement
# END SOLUTION


def train_model(
    model: nn.Module, loss_fn: nn.Module, optimizer: Optimizer, train_generator: DataLoader, dev_generator: DataLoader
) -> nn.Module:
    """Train until the total development loss no longer improves, print it after each epoch, and return the model.

    Each generator yields (tweets, labels), already on the model's device.
    """
    # BEGIN SOLUTION rnn.training
    best_loss = math.inf
    best_epoch = 0
    best_weights = copy.deepcopy(model.state_dict())

    for epoch in range(1, MAX_EPOCHS + 1):
        # Learn from each training batch.
        model.train()  # switches dropout on
        for tweets, labels in train_generator:
            optimizer.zero_grad()
            scores = model(tweets)
            loss = loss_fn(scores, labels)
            loss.backward()
            optimizer.step()

        # Measure the development batches, and learn nothing from them.
        model.eval()  # switches dropout off
        dev_loss = 0.0
        with torch.no_grad():
            for tweets, labels in dev_generator:
                scores = model(tweets)
                dev_loss += loss_fn(scores, labels).item()
        utils.info(f"Epoch {epoch} development loss: {dev_loss:.4f}")

        # Stop early once the development loss no longer improves.
        if dev_loss < best_loss:
            best_loss = dev_loss
            best_epoch = epoch
            best_weights = copy.deepcopy(model.state_dict())  # a copy, since training goes on changing the weights
        elif epoch - best_epoch >= PATIENCE:
            break

    model.load_state_dict(best_weights)
    return model
    # END SOLUTION


def test_model(model: nn.Module, loss_fn: nn.Module, test_generator: DataLoader) -> float:
    """Provided: print the loss and the macro F1, and return the F1."""
    return utils.report_test(model, loss_fn, test_generator)


def main() -> None:
    options = utils.read_options()
    if options.tweets:
        utils.label_tweets(RecurrentNetwork, options.tweets, options.out)
        return
    data = utils.load_data(options, BATCH_SIZE, EMBEDDING_DIM, FRESH_START)

    # BEGIN SOLUTION rnn.score
    # STUB: # Create these three, with the model on data.device. The handout says which ones grading uses.
    # STUB: model = ...
    # STUB: loss_fn = ...
    # STUB: optimizer = ...
    model: nn.Module = RecurrentNetwork(data.embeddings).to(data.device)
    loss_fn = nn.CrossEntropyLoss(weight=data.class_weights)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.001, fused=True)  # fused: the same update, but faster
    # END SOLUTION

    losses = utils.watch_losses(loss_fn, data)
    model = train_model(model, loss_fn, optimizer, data.train, data.dev)
    if options.test:
        test_model(model, loss_fn, data.test)
    utils.save_results(model, data, losses, options.out)


if __name__ == "__main__":
    with utils.plain_errors():
        main()
