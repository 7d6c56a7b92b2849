"""Trains a small convolutional network for three steps, and prints its losses and weights' sum."""

import os

os.environ["CUBLAS_WORKSPACE_CONFIG"] = ":4096:8"
import torch
from torch import nn

torch.use_deterministic_algorithms(True)
torch.manual_seed(1)
layers = [nn.Conv2d(3, 16, 3), nn.BatchNorm2d(16), nn.ReLU(), nn.Flatten(), nn.Linear(14400, 10)]
network = nn.Sequential(*layers).cuda()
optimiser = torch.optim.SGD(network.parameters(), lr=0.001)
images, labels = torch.randn(32, 3, 32, 32).cuda(), torch.randn(32, 10).cuda()
for _ in range(3):
    optimiser.zero_grad()
    loss = nn.functional.mse_loss(network(images), labels)
    loss.backward()
    optimiser.step()
    print(loss.item().hex())
print(sum(weights.double().sum().item() for weights in network.parameters()).hex())
