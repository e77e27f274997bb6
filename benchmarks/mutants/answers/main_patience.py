import copy

import torch


def train_model(model, loss_fn, optimizer, train_generator, dev_generator):
    best = float("inf")
    kept = None
    waited = 0
    for epoch in range(30):
        model.train()
        for tweets, labels in train_generator:
            optimizer.zero_grad()
            loss = loss_fn(model(tweets), labels)
            loss.backward()
            optimizer.step()
        model.eval()
        total = 0.0
        with torch.no_grad():
            for tweets, labels in dev_generator:
                total += loss_fn(model(tweets), labels).item()
        print(epoch, total)
        if total < best:
            best = total
            kept = copy.deepcopy(model.state_dict())
            waited = 0
        else:
            waited += 1
        if waited >= 3:
            break
    model.load_state_dict(kept)
    return model
