"""What the process that forks workers does once, so that no worker has to. See forked_workers.py."""

import nltk  # noqa: F401
import pytest  # noqa: F401

import support.forked_workers  # noqa: F401
from autograder.checks.networks.worker.warm_up import warm_up

warm_up()
