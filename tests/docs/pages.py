"""The manual's pages, and the code blocks in them.

A `console` block is a transcript, which is run: `$ COMMAND`, then some lines of its output. `...` stands for
anything, and `$ echo $?` gives an exit status that is not 0. Under `<!-- needs: WHAT -->` a transcript is
only parsed, as every `sh` block is. A block with `title="NAME"` is a file that the page's commands use.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCED = re.compile(
    r'^(?:<!-- needs: ([^\n]+) -->\n)?```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL
)


@dataclass
class Command:
    line: str
    output: list[str] = field(default_factory=list)
    status: int = 0


@dataclass(frozen=True)
class Block:
    needs: str
    language: str
    title: str
    text: str

    @property
    def runs(self):
        return self.language == "console" and not self.needs

    def commands(self):
        lines = iter(self.text.replace("\\\n", " ").splitlines())
        if self.language == "sh":
            return list(map(Command, lines))
        found = []
        for line in lines if self.language == "console" else ():
            if line == "$ echo $?":
                found[-1].status = int(next(lines))
            elif line.startswith("$ "):
                found.append(Command(line[2:]))
            else:
                found[-1].output.append(line)
        return found


def blocks(page):
    return [Block(*parts) for parts in FENCED.findall(page.read_text())]


def name_of(page):
    return str(page.relative_to(ROOT))


def first_missing(shown, printed):
    """The first line of a transcript that was not printed in its turn. Only decimal numbers may differ."""
    lines = map(_tidy, printed.splitlines())
    for line in shown:
        pattern = ".*".join(map(re.escape, _tidy(line).split("...")))
        if pattern not in ("", ".*") and not any(re.fullmatch(pattern, each) for each in lines):
            return line
    return None


def _tidy(line):
    return " ".join(re.sub(r"-?\d+\.\d+", "#", line).split())
