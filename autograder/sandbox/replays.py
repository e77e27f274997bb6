"""The requests that show each failure again, so that a student can run one alone under a debugger."""

from dataclasses import dataclass, field
from typing import Any

from autograder.findings import Finding
from autograder.sandbox.protocol import Request

Requests = list[Request[Any]]


@dataclass
class Replays:
    """Of public tests only."""

    by_example: dict[str, Requests] = field(default_factory=dict)
    latest: Requests = field(default_factory=list)  # all that the last worker was asked

    def add(self, example: str, *requests: Request[Any]) -> None:
        if example:
            self.by_example[example] = list(requests)

    def of(self, finding: Finding) -> Requests:
        """A finding may have been renamed since, or have had more added to its example."""
        examples = [example for example in self.by_example if example in finding.example]
        return self.by_example[max(examples, key=len)] if examples else []

    def clear(self) -> None:
        self.by_example.clear()
        self.latest = []
