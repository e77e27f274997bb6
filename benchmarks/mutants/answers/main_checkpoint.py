import math

import torch


def train_model(model, loss_fn, optimizer, train_generator, dev_generator):
    lowest, lowest_at = math.inf, 0
    for epoch in range(1, 26):
        model.train()
        for batch in train_generator:
            model.zero_grad()
            cost = loss_fn(model(batch[0]), batch[1])
            cost.backward()
            optimizer.step()
        model.eval()
        costs = [loss_fn(model(batch[0]), batch[1]).item() for batch in dev_generator]
        mean = sum(costs) / len(costs)
        print("epoch", epoch, "loss", round(mean, 4))
        if mean < lowest - 0.001:
            lowest, lowest_at = mean, epoch
            torch.save(model.state_dict(), "best.pt")
        elif epoch - lowest_at == 2:
            break
    model.load_state_dict(torch.load("best.pt"))
    return model
