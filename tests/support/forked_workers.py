"""The tests' one stand-in for a worker: the real one, forked from a process that has already imported PyTorch.

A new process takes seconds to import PyTorch, and the variants need hundreds of workers. Only the start differs.
A fork cannot take a new hash seed, so a worker with any but the usual one is a new process.
"""

import multiprocessing.forkserver
import os
import subprocess
from functools import cache
from pathlib import Path
from unittest.mock import patch

from autograder.sandbox.inside import serve
from autograder.sandbox.process import environment, launch


def launch_quickly(folder, scratch, hash_seed):
    """Takes the place of `autograder.sandbox.process.launch`."""
    return launch(folder, scratch, hash_seed) if hash_seed else ForkedProcess(folder, scratch, hash_seed)


class ForkedProcess:
    """Takes the place of a Popen."""

    def __init__(self, folder, scratch, hash_seed):
        context = _fork_server()
        its_stdin, stdin = context.Pipe(duplex=False)
        stdout, its_stdout = context.Pipe(duplex=False)
        stderr, its_stderr = context.Pipe(duplex=False)
        its_pipes = (its_stdin, its_stdout, its_stderr)
        self._process = context.Process(target=_serve, args=(folder, environment(scratch, hash_seed), its_pipes))
        self._process.start()
        self.pid = self._process.pid
        self.stdin = os.fdopen(os.dup(stdin.fileno()), "wb")
        self.stdout = os.fdopen(os.dup(stdout.fileno()), "rb")
        self.stderr = os.fdopen(os.dup(stderr.fileno()), "rb")

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self._process.exitcode is None:
            raise subprocess.TimeoutExpired("worker", timeout)
        return self._process.exitcode


@cache
def _fork_server():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["support.preloaded"])
    # It does not inherit our import path. The seed and the threads are set as it starts, and so cannot wait for a fork.
    with patch.dict(os.environ, PYTHONPATH=str(Path(__file__).parents[1]), PYTHONHASHSEED="0", OMP_NUM_THREADS="1"):
        multiprocessing.forkserver.ensure_running()
    return context


def _serve(folder, variables, pipes):
    os.setsid()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    for number, pipe in enumerate(pipes):
        os.dup2(pipe.fileno(), number)
    serve.main()
