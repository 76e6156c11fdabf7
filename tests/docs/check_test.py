"""The checker finds each kind of mistake that a page can have."""

import os
import tempfile
import unittest
from pathlib import Path

from check import check_page


def fenced(tag, *lines):
    return "\n".join([f"```{tag}", *lines, "```", ""])


class Checker(unittest.TestCase):
    def problems(self, text):
        with tempfile.TemporaryDirectory(prefix="busbar-test-") as folder:
            page = Path(folder) / "page.md"
            page.write_text(text, encoding="utf-8")
            return check_page(page, os.environ["BUSBAR_SERVER"], os.environ["BUSBAR_CLIENT"])

    def assert_finds(self, text, line, words):
        problems = self.problems(text)
        self.assertEqual(len(problems), 1, problems)
        self.assertIn(f"page.md:{line}: ", problems[0])
        self.assertIn(words, problems[0])

    def test_a_world_goes_on_until_a_new_one(self):
        text = (
            fenced("busbar", "setblock 0 0 0 wire")
            + fenced("busbar", "get 0 0 0 block  # wire")
            + fenced("busbar new", "get 0 0 0 block", "# error: ...")
        )
        self.assertEqual(self.problems(text), [])

    def test_a_wrong_answer(self):
        self.assert_finds(fenced("busbar", "tick step 2", "tick step  # tick 4"), 3, "tick 3")

    def test_a_command_that_fails(self):
        self.assert_finds(fenced("busbar", "setblock 0 0 0 cheese"), 2, "cheese")
        self.assert_finds(fenced("busbar", "setblock 0 0 0 cheese  # ..."), 2, "cheese")

    def test_a_command_that_should_have_failed(self):
        self.assert_finds(fenced("busbar", "tick step  # error: ..."), 2, "tick 1")

    def test_commands_that_never_run(self):
        self.assert_finds(fenced("busbar", "stop", "tick step"), 1, "ended early")

    def test_a_wrong_answer_of_the_client(self):
        lines = ("place 0 0 0 wire", "inspect 0 0 0 block  # lamp")
        self.assert_finds(fenced("busbar-client", *lines), 3, "wire")

    def test_toml_that_does_not_load(self):
        self.assert_finds(fenced("toml pack", "[blocks.a]", "colour = 1"), 1, "colour")
        self.assert_finds(fenced("toml config", "colour = 1"), 1, "colour")

    def test_python_that_prints_something_else(self):
        self.assert_finds(fenced("python", "print(6 * 7)  # 41"), 1, "42")

    def test_an_unknown_tag(self):
        self.assert_finds(fenced("toml", "port = 1"), 1, "unknown tag")

    def test_broken_links(self):
        self.assert_finds("![a picture](gone.svg)", 1, "no such file")
        self.assert_finds("# A `b`, c\n[good](#a-b-c) [bad](page.md#d)", 2, "#d: no such heading")
