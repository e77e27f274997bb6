import torch


def train_model(model, loss_fn, optimizer, train_generator, dev_generator):
    previous = None
    improving = True
    while improving:
        model.train()
        for x, y in train_generator:
            scores = model(x)
            loss_fn(scores, y).backward()
            optimizer.step()
            model.zero_grad()
        model.eval()
        with torch.no_grad():
            current = sum(loss_fn(model(x), y) for x, y in dev_generator)
        print(f"development loss {current:.3f}")
        improving = previous is None or current < previous
        previous = current
    return model
