"""The exact solver in a process of its own, because a large linear solve cannot be interrupted."""

import os
import pickle  # only between this process and its own child
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import IO, Any, TypeVar, TypeVarTuple, cast

from mcterm.analysis.solution import Solution
from mcterm.analysis.solver import LocalSolver
from mcterm.support.arrays import Bools
from mcterm.support.errors import NoExactAnswer
from mcterm.worlds.model import Model

Arguments = TypeVarTuple("Arguments")
Answer = TypeVar("Answer")


class Cancelled(Exception):
    """The answer is no longer wanted."""


class SolverProcess:
    """A `Solver`. Ask it from one thread, and cancel it from any."""

    def __init__(self, model: Model) -> None:
        self._model = replace(model)  # without the caches, which other threads add to while it is being sent
        self._child: subprocess.Popen[bytes] | None = None
        self._cancels, self._closed = 0, False
        self._lock = threading.Lock()

    def optimum(self, gamma: float, epsilon: float) -> Solution:
        return self._ask(LocalSolver.optimum, gamma, epsilon)

    def policy_values(self, greedy: Bools, gamma: float, epsilon: float) -> Solution:
        return self._ask(LocalSolver.policy_values, greedy, gamma, epsilon)

    def pit_chance(self, greedy: Bools) -> float:
        return self._ask(LocalSolver.pit_chance, greedy)

    def _ask(self, method: Callable[[LocalSolver, *Arguments], Answer], *arguments: *Arguments) -> Answer:
        """Have the child call that method of its own solver."""
        cancels = self._cancels
        try:
            with self._lock:
                if self._closed:
                    raise Cancelled
                is_new = self._child is None
                child = self._child = self._child or _start()
            assert child.stdin and child.stdout
            if is_new:
                _send(self._model, child.stdin)
            _send((method, arguments), child.stdin)
            answer = pickle.load(child.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            if self._cancels != cancels:
                raise Cancelled from None
            self.cancel()
            raise NoExactAnswer("The exact solver stopped, perhaps for lack of memory.") from None
        if isinstance(answer, NoExactAnswer):
            raise answer
        return cast(Answer, answer)

    def cancel(self) -> None:
        """End any solve in progress. The next question starts a new process."""
        with self._lock:
            self._cancels += 1
            child, self._child = self._child, None
        if child:
            child.kill()
            threading.Thread(target=_reap, args=(child,), daemon=True).start()

    def close(self) -> None:
        self._closed = True
        self.cancel()


def _start() -> subprocess.Popen[bytes]:
    # -P keeps a student's own random.py or numpy.py, in the current folder, out of the child.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        start_new_session=True,
    )


def _reap(child: subprocess.Popen[bytes]) -> None:
    child.wait()
    for pipe in (child.stdin, child.stdout):
        with suppress(OSError):
            assert pipe
            pipe.close()


def _send(message: Any, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _serve() -> None:
    if hasattr(os, "nice"):
        os.nice(10)  # learning and drawing come first
    solver = LocalSolver(pickle.load(sys.stdin.buffer))
    while True:  # until the parent's end of the pipe closes
        method, arguments = pickle.load(sys.stdin.buffer)
        try:
            _send(method(solver, *arguments), sys.stdout.buffer)
        except NoExactAnswer as refusal:
            _send(refusal, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
