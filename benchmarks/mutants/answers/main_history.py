import torch

MOST_EPOCHS = 40
PATIENCE = 2


def run_epoch(model, loss_fn, batches, optimizer=None):
    learning = optimizer is not None
    model.train(learning)
    losses = []
    for inputs, gold in batches:
        with torch.set_grad_enabled(learning):
            loss = loss_fn(model(inputs), gold)
        if learning:
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        losses.append(loss.item())
    return sum(losses)


def train_model(model, loss_fn, optimizer, train_generator, dev_generator):
    history = []
    while len(history) < MOST_EPOCHS:
        run_epoch(model, loss_fn, train_generator, optimizer)
        history.append(run_epoch(model, loss_fn, dev_generator))
        print(history[-1])
        if len(history) - history.index(min(history)) > PATIENCE:
            break
    return model
