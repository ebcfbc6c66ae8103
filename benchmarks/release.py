"""The jobs that people wait for, beside an earlier version. Run it as `python -m benchmarks.release PYTHON SAMPLES`.

PYTHON is that of an environment with the other version. SAMPLES is a folder with canyon.jpg and seagull_transform.svg.
"""

import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import measure

_SEEDS = (1, 2, 3)
_JOBS = {
    "250 coral pieces with figures": "{photo} --pieces 250 --size 400 --layout voronoi --lock coral --whimsy mixed:20 "
    "--profile laser",
    "1,000 organic pieces": "--pieces 1000 --size 900x600 --lock organic --profile laser",
    "1,000 pieces with a photo": "{photo} --pieces 1000 --size 750",
    "Refusing a narrow outline": "--outline {outline} --pieces 100 --size 300",
    "A blank puzzle of 12 pieces": "--pieces 12 --size 100 --profile laser",
}


def main(other: str, samples: str) -> None:
    photo, outline = (next(Path(samples).rglob(name)) for name in ("canyon.jpg", "seagull_transform.svg"))
    for job, options in _JOBS.items():
        words, costs = options.format(photo=photo, outline=outline).split(), {other: [], sys.executable: []}
        for seed in _SEEDS:
            for python, own in costs.items():
                with tempfile.TemporaryDirectory() as folder:
                    command = [python, "-P", "-m", "jigsaw_fab", "make", *words, "--seed", seed, "--out", folder]
                    own.append(measure(command, allowed=(0, 2)))
        before, now = (statistics.mean(cost.seconds for cost in own) for own in costs.values())
        memory = " to ".join(f"{max(cost.megabytes for cost in own):.0f}" for own in costs.values())
        print(f"{job:<32}{before:5.1f} to {now:4.1f} s, {before / now:4.1f} times as fast; {memory} MB", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
