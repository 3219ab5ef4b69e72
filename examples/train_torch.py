#!/usr/bin/env python3
"""The whole loop in PyTorch: self-play, a fit on whatever device there is, saving, and a match.

    pip install '.[torch]'
    examples/train_torch.py data/games mine.h5 --games 20000 --model small

It is tested on the processor only. A GPU is untested.
"""
import argparse
import os

import flipforge
import numpy as np
import torch
from flipforge.torch import Dataset, Evaluator

HUBER_DISCS = 12.0  # larger errors count linearly: one blunder mislabels a dozen positions
ROW_RATE = 0.04
ROW_DAMPING = 64.0  # as if each row had had some visits already
LINEAR_GAIN = 4  # a linear model's rows move the score so many times as far as a new network's
LAYER_RATE = 0.002

parser = argparse.ArgumentParser(description="Plays games, fits weights to them, and matches them.")
parser.add_argument("data", help="the folder for the games")
parser.add_argument("out", help="the weights file to write")
parser.add_argument("--model", default="standard", help="a built-in model, or a model file")
parser.add_argument("--teacher", default="default", help="the weights that play the games")
parser.add_argument("--games", type=int, default=20000)
parser.add_argument("--epochs", type=int, default=4)
parser.add_argument("--pairs", type=int, default=200, help="of games in the match")
args = parser.parse_args()
if os.path.exists(args.out):
    parser.error(f"{args.out} exists; name a new file")

teacher = flipforge.Weights(args.teacher)
flipforge.selfplay_to_shards(teacher, args.games, args.data)
model = flipforge.Model(args.model)
batches = flipforge.Batches(args.data, model=model, size=256, validation=0.05)

torch.manual_seed(1)
device = "cuda" if torch.cuda.is_available() else "cpu"
evaluator = Evaluator(model, sparse=True).to(device)
layers = [values for values in evaluator.parameters() if values is not evaluator.table]
gain = 1 if layers else LINEAR_GAIN
# A rare row must learn from a few visits, and a common one must average many. Adagrad does both.
optimisers: list[torch.optim.Optimizer] = [torch.optim.Adagrad(
    [evaluator.table], ROW_RATE / gain, initial_accumulator_value=(ROW_DAMPING * gain) ** 2)]
if layers:
    optimisers.append(torch.optim.Adam(layers, LAYER_RATE))
steps = args.epochs * len(batches)
schedules = [torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: 1 - step / steps)
             for optimiser in optimisers]

for epoch in range(args.epochs):
    for batch in Dataset(batches, epoch):
        rows, ply, label = (tensor.to(device) for tensor in batch)
        evaluator.zero_grad(set_to_none=True)
        scores = evaluator(rows, ply)
        torch.nn.functional.huber_loss(scores, label, "sum", HUBER_DISCS).backward()
        for optimiser, schedule in zip(optimisers, schedules):
            optimiser.step()
            schedule.step()
    evaluator.clamp_()
    print(f"epoch {epoch + 1} of {args.epochs} on {device}", flush=True)

weights = evaluator.to_weights()
weights.save(args.out)
held_out = batches.validation()
errors = weights.evaluate(held_out["mover"], held_out["opponent"]) - held_out["label"]
print(f"validation: positions {len(errors)} mae {abs(errors).mean():.3f} "
      f"rmse {np.sqrt((errors ** 2).mean()):.3f}")

result = flipforge.match(args.out, args.teacher, pairs=args.pairs, depth=2)
print(f"against the teacher: {result['wins']} wins, {result['draws']} draws, "
      f"{result['losses']} losses")
