"""The naming model on labelled RGB-D frames: what becomes of names, and overlap F. Needs the models extra.

    OMP_NUM_THREADS=1 python benchmarks/open_vocabulary.py FOLDER

ROBOSTREAM_SEGMENTER=sam2 tries that segmenter. The folder is as for segmentation.py.
Names are tried on the frames that KINDS describes.
"""

from __future__ import annotations

import time
from collections import Counter

import numpy as np

from labelled_frames import from_command_line
from robostream_bt.geometry import Array
from robostream_bt.models.vision import OpenPerceiver, open_perceiver
from robostream_bt.perception import Observation
from robostream_bt.settings import load_settings
from segmentation import overlap_f

#: Model-labelled: the true labels that each name means in frames of the Object Segmentation Database.
#: A name with none is of something that the frame lacks, though others have it.
KINDS: dict[str, dict[str, set[int]]] = {
    "learn0": {"cereal box": {1, 2}, "mug": set(), "bowl": set(), "book": set()},
    "learn3": {"cereal box": {1, 2}, "mug": set(), "bowl": set(), "book": set(), "milk carton": set()},
    "learn9": {"cereal box": {2}, "tea box": {1}, "mug": set(), "bottle": set(), "book": set()},
    "learn21": {"cereal box": {1, 2, 3}, "mug": set(), "cookie tin": set(), "book": set()},
    "learn33": {"mug": {4, 5}, "bowl": {3}, "cookie tin": {1}, "pot": {2}, "cereal box": set()},
    "learn36": {"bowl": {2}, "cookie tin": {1}, "pot": {3}, "mug": set(), "cereal box": set()},
    "learn39": {"mug": {2, 3}, "cookie tin": {1}, "pot": {4}, "bottle": set(), "cereal box": set()},
    "learn42": {"cookie tin": {1}, "cereal box": set(), "book": set(), "bottle": set()},
    "test47": {"cereal box": {2, 4}, "cookie tin": {3}, "bowl": set(), "book": set()},
    "test53": {"juice carton": {4}, "pot": {7}, "book": set(), "mug": set()},
    "test57": {"bowl": {9}, "book": {1, 2, 3, 5}, "dvd box": {7}, "mug": set()},
    "test63": {"mug": {7}, "bowl": {12}, "bottle": {5}, "book": {6, 8, 9}, "milk carton": {11}},
}
#: In none of the frames. Half are in the general vocabulary.
ABSENT = (
    *("banana", "scissors", "hammer", "phone", "shoe", "spoon"),
    *("teddy bear", "elephant", "toaster", "wine glass", "tennis racket", "light bulb"),
)


def outcome(seen: Observation, true: Array, name: str, meant: set[int]) -> str:
    fitting = [
        index for index, token in enumerate(seen.tokens) if token.names and name in token.names.fitting
    ]
    right = [np.bincount(true[seen.labels == index + 1]).argmax() in meant for index in fitting]
    if not right:
        return "refused"
    if any(token.names and name in token.names.maybe for token in seen.tokens):
        return "asks which"
    return "right" if all(right) else "asks which" if any(right) else "wrong"


def main() -> None:
    frames = from_command_line(__doc__)
    perceiver = open_perceiver(load_settings({"naming": True}), 0.0)
    assert isinstance(perceiver, OpenPerceiver)
    rows, tallies = [], {kind: Counter[str]() for kind in ("present", "absent, alike", "absent")}
    print(f"{'frame':10}{'F':>7}{'objects':>9}{'true':>6}{'CPU s':>7}")
    for name, frame, true in frames:
        kinds = KINDS[name] | {word: set() for word in ABSENT} if name in KINDS else {}
        started = time.process_time()
        seen = perceiver.identify(frame, list(kinds))
        seconds = time.process_time() - started
        rows.append((overlap_f(seen.labels, true), len(seen.tokens), len(np.unique(true)) - 1, seconds))
        misses = []
        for word, meant in kinds.items():
            result = outcome(seen, true, word, meant)
            tallies["present" if meant else "absent" if word in ABSENT else "absent, alike"][result] += 1
            misses += [f"{word}: {result}"] if result != ("right" if meant else "refused") else []
        print("{:10}{:7.3f}{:9}{:6}{:7.1f}  {}".format(name, *rows[-1], "; ".join(misses)), flush=True)
    scores, found, there, times = np.transpose(rows)
    print(f"mean F {scores.mean():.3f}, median {np.median(times):.1f} s")
    print(f"{found.sum():.0f} objects found for {there.sum():.0f}")
    for kind, tally in tallies.items():
        print(f"{tally.total()} names {kind}: {dict(tally)}")


if __name__ == "__main__":
    main()
