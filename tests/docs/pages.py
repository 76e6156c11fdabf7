"""Reads a Markdown page: its fenced blocks, its links and its anchors."""

import re
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Block:
    line: int  # Of the opening fence.
    tag: str
    lines: list[str] = field(default_factory=list)

    @property
    def text(self):
        return "".join(line + "\n" for line in self.lines)


@dataclass
class Command:
    """A line of an example, and the answer that the page shows for it, if any."""

    line: int
    text: str
    answer: list[str] = field(default_factory=list)


class Page:
    def __init__(self, path):
        self.path = Path(path)
        self.blocks = []
        self.prose = []  # The page's lines, with those of fenced blocks left empty.
        block = None
        for number, line in enumerate(self.path.read_text(encoding="utf-8").splitlines(), 1):
            is_fence = line.lstrip().startswith("```")
            self.prose.append("" if block or is_fence else line)
            if is_fence and block:
                block = None
            elif is_fence:
                block = Block(number, line.strip().removeprefix("```"))
                self.blocks.append(block)
            elif block:
                block.lines.append(line)

    def links(self):
        """Gives the line and the target of each link or image that has no scheme."""
        for number, line in enumerate(self.prose, 1):
            for target in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", line)):
                if not re.match(r"[a-z]+:", target):
                    yield number, target

    def anchors(self):
        """Gives the anchors that GitHub makes of the headings."""
        headings = (re.match(r"#+ (.*)", line) for line in self.prose)
        return {re.sub(r"[^\w -]", "", h[1].lower()).replace(" ", "-") for h in headings if h}


def commands_of(block):
    """A comment is an answer: after its command, or on the lines below it."""
    commands = []
    for number, line in enumerate(block.lines, block.line + 1):
        text, mark, answer = line.partition("#")
        if text.strip() or (mark and not commands):
            commands.append(Command(number, text.strip()))
        if mark:
            commands[-1].answer.append(answer.removeprefix(" "))
    return commands
