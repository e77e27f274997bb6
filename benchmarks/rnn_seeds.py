"""How near plain, honest answers to Part 2 come to the pass mark: `python benchmarks/rnn_seeds.py [SEEDS]`.

Each is the textbook answer with one of three cells, the state after the padding, no patience and the last weights.
"""

import sys
from pathlib import Path

from autograder.checks.run import AnyRun, Run
from autograder.course.course import Course
from autograder.course.keys import load_key
from autograder.course.privacy import confine_if_possible
from autograder.course.starter import load_starter
from autograder.parts.rnn.checks import part
from autograder.parts.rnn.score import held_out_f1, train

PLAINER = {
    "states[torch.arange(len(tweets)), last_word]": "states[:, -1]",
    "PATIENCE = 2": "PATIENCE = 1",
    "model.load_state_dict(best_weights)": "",
}


def main(seeds: int = 10) -> None:
    course = Course(Path(__file__).resolve().parents[1])
    sandbox = confine_if_possible(course)
    starter = load_starter(course, part)
    key = load_key(course, starter, sandbox)
    mark = key.hidden.reference_f1 * course.thresholds["rnn"]["share_of_reference_f1"]
    print(f"reference {key.hidden.reference_f1:.3f}, pass mark {mark:.3f}")
    for cell in ("nn.RNN", "nn.GRU", "nn.LSTM"):
        source = course.file("solutions/parts/rnn/textbook.py").read_text(encoding="utf-8")
        for old, new in (PLAINER | {"nn.GRU": cell}).items():
            assert old in source, f"the textbook answer no longer has {old}"
            source = source.replace(old, new)
        files = dict.fromkeys(part.files, source.encode())
        run: AnyRun = Run(part.workspace(files | starter.provided), course.settings.limits, sandbox, key.public)
        scores = []
        with run.worker() as worker:
            for seed in range(seeds):
                train(worker, key.public.corpus, seed)
                scores.append(held_out_f1(worker, key.hidden.held_out))
        print(f"{cell}: {min(scores):.3f} to {max(scores):.3f}; {sum(f1 >= mark for f1 in scores)} of {seeds} pass")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
