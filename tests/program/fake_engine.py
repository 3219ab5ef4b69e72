"""An engine that plays the first legal move, and can misbehave on request.

Usage: fake_engine.py nboard|gtp [FAULT] [name=NAME] [clock=no] [delay=SECONDS] [ARGUMENT=...].
Over NBoard it gives score=TEXT. With depth=TEXT it reports its search: before each move, or with
hint=SCORE only in a hint, as Ntest does. With meet=FOLDER, it waits until a second copy plays.
The fault strikes once in each working folder, or always if it ends in '!', but never while a file
called mended is there. It spares a process's first move, which is all that a trial asks for, unless
it ends in '!!'. Process ids go to pids.txt, and the arguments and commands to commands.txt.
"""
import itertools
import os
import re
import subprocess
import sys
import time

STEPS = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
START = "-" * 27 + "O*------*O" + "-" * 27
CENTRE = (27, 28, 35, 36)
OTHER = {"*": "O", "O": "*"}
TRAITS = {"name": "fake", "clock": "yes", "delay": "0", "score": "1.50"}
MOVES_ASKED = itertools.count()


class Board:
    def __init__(self, squares=START, side="*"):
        self.squares, self.side = list(squares), side

    def changes(self, square):
        """The squares that a move here gives to the mover: none if it is illegal."""
        if self.squares[square] != "-":
            return []
        if self.squares.count("-") > 60:
            return [square] if square in CENTRE else []
        flips = []
        for dx, dy in STEPS:
            x, y, run = square % 8 + dx, square // 8 + dy, []
            while 0 <= x < 8 and 0 <= y < 8 and self.squares[8 * y + x] == OTHER[self.side]:
                run.append(8 * y + x)
                x, y = x + dx, y + dy
            if 0 <= x < 8 and 0 <= y < 8 and self.squares[8 * y + x] == self.side:
                flips += run
        return flips and flips + [square]

    def first_move(self):
        moves = (f"{'ABCDEFGH'[s % 8]}{s // 8 + 1}" for s in range(64) if self.changes(s))
        return next(moves, None)

    def play(self, move):
        if move[:2].upper() == "PA":
            assert not self.first_move(), "a pass with a legal move"
        else:
            changed = self.changes("ABCDEFGH".index(move[0].upper()) + 8 * (int(move[1]) - 1))
            assert changed, f"illegal move {move}"
            for square in changed:
                self.squares[square] = self.side
        self.side = OTHER[self.side]

    def black_margin(self):
        lead = self.squares.count("*") - self.squares.count("O")
        return lead + ((lead > 0) - (lead < 0)) * self.squares.count("-")


def read_ggf(text):
    board = Board(*re.search(r"BO\[8 (\S{64}) (.)\]", text).groups())
    for colour, move in re.findall(r"\b([BW])\[([^]]*)\]", text):
        assert board.side == "*O"[colour == "W"], "a move out of turn"
        board.play(move)
    return board


def log(name, line):
    with open(name, "a") as file:
        print(line, file=file)


def answer_for(board, fault):
    time.sleep(float(TRAITS["delay"]))
    spared = next(MOVES_ASKED) == 0 and not fault.endswith("!!")
    if "meet" in TRAITS and not spared:
        log(os.path.join(TRAITS["meet"], str(os.getpid())), "")
        while len(os.listdir(TRAITS["meet"])) < 2:
            time.sleep(0.005)
    spent = os.path.exists("struck") and not fault.endswith("!")
    if not fault or spared or spent or os.path.exists("mended"):
        return board.first_move()
    log("struck", fault)
    fault = fault.rstrip("!")
    if fault in ("hang", "orphan"):
        log("pids.txt", subprocess.Popen(["sleep", "600"]).pid)
        log("waiting", "")
    if fault in ("crash", "orphan"):
        sys.exit("out of cheese")
    if fault == "kill":
        os.kill(os.getpid(), 9)
    if fault == "hang":
        time.sleep(600)
    while fault.startswith("flood"):
        os.write(2 if fault == "flood-stderr" else 1,
                 (b"x" * 999 + (b"x" if fault == "flood-line" else b"\n")) * 64)
    return {"illegal": "D4", "garbage": "\x1b[31m\udcff"}.get(fault, fault)


def nboard(commands, fault):
    for command in commands:
        word, _, rest = command.partition(" ")
        if command.startswith("set game"):
            board = read_ggf(rest)
        elif command.startswith("set depth"):
            yield f"set myname {TRAITS['name']}"
        elif command.startswith("set unknown"):
            print("what is that?", file=sys.stderr, flush=True)
        elif word == "move":
            board.play(rest)
        elif word == "ping":
            yield f"status\n\npong {rest}\r"
        elif word == "hint" and "hint" in TRAITS:
            yield f"status Analyzing\nsearch A1    {TRAITS['hint']} 0 {TRAITS['depth']}\nstatus"
        elif word == "go":
            if "depth" in TRAITS and "hint" not in TRAITS:
                yield f"search A1 {TRAITS['score']} 0 {TRAITS['depth']}"
            answer = f"{answer_for(board, fault)}/{TRAITS['score']}/0.01"
            if TRAITS["name"].startswith("Edax"):
                answer = answer.lower().replace("/", " ")
            yield f"nodestats 1234 0.00\n=== {answer}"


def gtp(commands, fault):
    board = Board()
    for command in commands:
        word, *rest = command.split()
        reply = ""
        if word in ("play", "genmove") and board.side != "*O"[rest[0] == "white"]:
            board.play("pass")
        if word == "list_commands":
            reply = "name\ngenmove" + "\ntime_settings\ntime_left" * (TRAITS["clock"] == "yes")
        elif word == "name":
            reply = TRAITS["name"]
        elif command.startswith("set_option unknown"):
            reply = "refuse"
        elif word == "clear_board":
            board = Board()
        elif word == "play":
            board.play(rest[1])
        elif word == "genmove":
            reply = answer_for(board, fault)
            if reply == board.first_move():
                board.play(reply)
        yield "? no thanks\n" if reply == "refuse" else f"= {reply}\n"


def read_commands():
    for line in sys.stdin:
        log("commands.txt", line.strip())
        yield line.strip()


def main(protocol, *arguments):
    fault = next((word for word in arguments if "=" not in word), "")
    TRAITS.update(word.split("=", 1) for word in arguments if "=" in word)
    log("commands.txt", " ".join(["started", *arguments]))
    sys.stdout.reconfigure(errors="surrogateescape")
    log("pids.txt", os.getpid())
    for reply in {"nboard": nboard, "gtp": gtp}[protocol](read_commands(), fault):
        print(reply, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
