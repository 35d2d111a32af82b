"""The manual's pages, and the fenced blocks in them."""

import re
from dataclasses import dataclass

from support.program import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(.*)\n((?:.*\n)*?)```$", re.M)


@dataclass
class Block:
    language: str
    text: str
    line: int  # of its first line of code

    @property
    def file_name(self):
        """What a first line such as `# walk.bzz` or `/* flock.c */` calls it."""
        match = re.match(r"(?:#|//|/\*|<!--) ([\w/-]+\.\w+)(?: \*/| -->)?\n", self.text)
        return match and match[1]

    @property
    def is_c_program(self):
        return self.language == "c" and "int main(" in self.text


def blocks(page):
    text = page.read_text()
    return [Block(match[1], match[2], text.count("\n", 0, match.start(2)) + 1) for match in FENCE.finditer(text)]


def prose(page):
    """The page with its blocks' lines left empty."""
    return FENCE.sub(lambda match: "\n" * match[0].count("\n"), page.read_text())
