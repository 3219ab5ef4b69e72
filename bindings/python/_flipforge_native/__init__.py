"""What CMake builds for the package flipforge, and the entry point of the command.

It is a package of its own so that the command starts without NumPy, and so that an editable install
can hold these files while flipforge stays in the checkout.
"""
import os
import signal
import sys

# From their folders, both find the shipped evaluators in ../weights.
PROGRAM = os.path.join(os.path.dirname(__file__), "bin", "flipforge")
LIBRARY = os.path.join(os.path.dirname(__file__), "lib", "libflipforge_python.so")


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would pass that on
    os.execv(PROGRAM, [PROGRAM, *sys.argv[1:]])
