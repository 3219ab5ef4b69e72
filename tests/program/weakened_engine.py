"""An NBoard engine that passes all on to a real one, but plays the first legal move in one phase.

Usage: weakened_engine.py MOST_EMPTIES LEAST_EMPTIES COMMAND...
"""
import subprocess
import sys

from fake_engine import read_ggf


def main(most, least, *command):
    with subprocess.Popen(command, stdin=subprocess.PIPE, text=True, bufsize=1) as engine:
        for line in sys.stdin:
            word, _, rest = line.strip().partition(" ")
            if line.startswith("set game"):
                board = read_ggf(rest)
            elif word == "move":
                board.play(rest)
            if word == "go" and int(least) <= board.squares.count("-") <= int(most):
                print("===", board.first_move(), flush=True)
            else:
                engine.stdin.write(line)


if __name__ == "__main__":
    main(*sys.argv[1:])
