"""Runs the examples in the manual, and follows its links.

    /usr/bin/python3 tests/docs/check.py [--server FILE] [--client FILE] [PAGE ...]

The tag of a fenced block says what is done with it:

    busbar         Console commands for `busbar run`. They continue the page's previous world.
    busbar new     The same, in a new world.
    busbar pack    The same, in a new world under the page's latest `toml pack`.
    busbar-client  Commands for the terminal client, on a new server with a frozen clock.
    toml pack      A content pack, which must load.
    toml config    A config file, with which a server must start and stop.
    python         A program, which must succeed against a new server on ports 7420 and 25575.
                   Those numbers are replaced by the server's. Its RCON password is "secret".

In commands, a comment is the answer, and "..." in it stands for any text. A command without one
must succeed. One that is meant to fail shows "# error: " and the message. In Python, a comment
after a `print` is what it prints. Blocks with no tag, or tagged c, cmake, cpp, csharp, json, lua,
sh, text or ts, are not run. Any other tag is an error.
"""

import argparse
import contextlib
import os
import re
import subprocess
import sys
import tempfile
import threading
import tomllib
from pathlib import Path

from pages import Page, commands_of

SOURCE = Path(__file__).resolve().parents[2]
TAGS_NOT_RUN = {"", "c", "cmake", "cpp", "csharp", "json", "lua", "sh", "text", "ts"}
# For each program that is started. Only one that hangs gets near it, even under a sanitizer.
TIMEOUT_SECONDS = 200
ENVIRONMENT = {key: value for key, value in os.environ.items() if not key.startswith("BUSBAR_")}


class ExampleError(Exception):
    pass


def run(*words, script="", **options):
    """Gives the exit status, and both outputs as one text."""
    result = subprocess.run(
        [str(word) for word in words],
        input=script,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=TIMEOUT_SECONDS,
        check=False,
        **{"env": ENVIRONMENT, **options},
    )
    return result.returncode, result.stdout


def run_to_success(*words, **options):
    status, output = run(*words, **options)
    if status != 0:
        raise ExampleError(f"{Path(words[0]).name} exited with {status}:\n{output}")
    return output


def matches(shown, real):
    """The width of a table's columns does not count."""
    shown, real = ("\n".join(" ".join(line.split()) for line in lines) for lines in (shown, real))
    pattern = ".*".join(re.escape(part) for part in shown.split("..."))
    return re.fullmatch(pattern, real, re.DOTALL) is not None


def difference(shown, real):
    return "\n".join(["the page shows", *indent(shown), "but the answer is", *indent(real)])


def indent(lines):
    return ["    " + line for line in lines or ["(no error)"]]


class PageCheck:
    def __init__(self, path, server, client, folder):
        self.page = Page(path)
        self.server = Path(server).resolve()
        self.client = Path(client).resolve()
        self.folder = folder
        self.problems = []

    def report(self, line, message):
        self.problems.append(f"{self.page.path}:{line}: {message}")

    @contextlib.contextmanager
    def reporting(self, block):
        try:
            yield
        except (ExampleError, OSError, subprocess.TimeoutExpired, tomllib.TOMLDecodeError) as error:
            self.report(block.line, error)

    def check_links(self):
        for line, target in self.page.links():
            name, _, anchor = target.partition("#")
            path = self.page.path.parent / name if name else self.page.path
            if not path.exists():
                self.report(line, f"{target}: no such file")
            elif anchor and (path.suffix != ".md" or anchor not in Page(path).anchors()):
                self.report(line, f"{target}: no such heading")

    def check_examples(self):
        worlds = []  # The flags of `busbar run`, and the blocks that it runs.
        pack = self.folder / "no-pack-before-this-block"
        for block in self.page.blocks:
            with self.reporting(block):
                match block.tag:
                    case "busbar" if worlds:
                        worlds[-1][1].append(block)
                    case "busbar" | "busbar new":
                        worlds.append(([], [block]))
                    case "busbar pack":
                        worlds.append((["--content", pack], [block]))
                    case "busbar-client":
                        self.check_client(block)
                    case "toml pack":
                        pack = self.write(block, "pack.toml")
                        run_to_success(self.server, "run", "-", "--content", pack)
                    case "toml config":
                        self.check_config(block)
                    case "python":
                        self.check_python(block)
                    case tag if tag not in TAGS_NOT_RUN:
                        raise ExampleError(f"unknown tag '{tag}'; tests/docs/check.py lists them")
        for flags, blocks in worlds:
            with self.reporting(blocks[0]):
                self.check_answers([self.server, "run", "-", *flags], blocks, "help stop")

    def folder_of(self, block):
        folder = self.folder / str(block.line)
        folder.mkdir(exist_ok=True)
        return folder

    def write(self, block, name):
        path = self.folder_of(block) / name
        path.write_text(block.text, encoding="utf-8")
        return path

    def check_answers(self, program, blocks, separator):
        """`separator` is a command whose answer, always the same, divides those of the others."""
        commands = [command for block in blocks for command in commands_of(block)]
        divider = run_to_success(*program, script=separator + "\n")
        script = "".join(f"{command.text}\n{separator}\n" for command in commands)
        status, output = run(*program, script=script, cwd=self.folder)
        *answers, rest = output.split(divider)
        if len(answers) != len(commands):
            raise ExampleError(f"the program ended early, with {status}:\n{rest}")

        any_failed = False
        for command, answer in zip(commands, answers, strict=True):
            answer, failed = re.subn(r"(?m)^(?:-:|line )\d+: ", "error: ", answer)
            any_failed |= failed > 0
            shown_to_fail = any(line.startswith("error: ") for line in command.answer)
            is_right = not command.answer or matches(command.answer, answer.splitlines())
            if not is_right or shown_to_fail != (failed > 0):
                self.report(command.line, difference(command.answer, answer.splitlines()))
        if status != int(any_failed) or not re.fullmatch(r"(.*commands? failed\n)?", rest):
            raise ExampleError(f"the program exited with {status}:\n{rest}")

    def serve_words(self, block):
        """These flags override a config, so that no example can leave loopback or its folder."""
        ports = ("--port", "0", "--http-port", "0", "--rcon-port", "0")
        data = self.folder_of(block) / "data"
        return [self.server, "serve", "--frozen", "--bind", "127.0.0.1", *ports, "--data", data]

    @contextlib.contextmanager
    def serving(self, block):
        """Gives the ports of a new server: the game's, and RCON's."""
        with subprocess.Popen(
            self.serve_words(block),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            env=ENVIRONMENT | {"BUSBAR_RCON_PASSWORD": "secret"},
        ) as server:
            watchdog = threading.Timer(TIMEOUT_SECONDS, server.kill)
            watchdog.start()
            log = ""
            try:
                ports = []
                for pattern in (r"listening on 127\.0\.0\.1:(\d+)", r"RCON.*127\.0\.0\.1:(\d+)"):
                    while not (found := re.search(pattern, log)):
                        if not (line := server.stderr.readline()):
                            raise ExampleError(f"the server did not start:\n{log}")
                        log += line
                    ports.append(found[1])
                yield ports
            finally:
                server.terminate()
                log += server.communicate()[1]
                watchdog.cancel()
            if server.returncode != 0:
                raise ExampleError(f"the server exited with {server.returncode}:\n{log}")

    def check_client(self, block):
        with self.serving(block) as (port, _):
            program = [self.client, "--port", port, "--name", "alice"]
            self.check_answers(program, [block], "help quit")

    def check_config(self, block):
        config = tomllib.loads(block.text.lower())
        if "cluster" in config:
            raise ExampleError("a config with [cluster] would connect to etcd, so it cannot run")
        if tls := config.get("tls"):
            files = [Path(tls.get(key, key)).name for key in ("certificate", "key")]
            request = ("req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=localhost")
            outputs = ("-out", files[0], "-keyout", files[1])
            run_to_success("openssl", *request, *outputs, cwd=self.folder_of(block))
        path = self.write(block, "busbar.toml")
        run_to_success(*self.serve_words(block), "--config", path, script="stop\n")

    def check_python(self, block):
        folder = self.folder_of(block)
        protos = (SOURCE / "proto/busbar/v1").glob("*.proto")
        run_to_success("protoc", f"-I{SOURCE}/proto", f"--python_out={folder}", *protos)
        with self.serving(block) as (port, rcon_port):
            ports = {"7420": port, "25575": rcon_port}
            program = re.sub(r"\b(7420|25575)\b", lambda found: ports[found[0]], block.text)
            output = run_to_success(sys.executable, "-B", "-", script=program, cwd=folder)
        shown = re.findall(r"\bprint\(.*\) +# (.*)", block.text)
        if shown and not matches(shown, output.splitlines()):
            raise ExampleError(difference(shown, output.splitlines()))


def check_page(path, server, client):
    """Gives the page's problems, each as FILE:LINE: MESSAGE."""
    with tempfile.TemporaryDirectory(prefix="busbar-docs-") as folder:
        check = PageCheck(path, server, client, Path(folder))
        check.check_links()
        check.check_examples()
        return check.problems


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--server", type=Path, default=SOURCE / "build/release/bin/busbar")
    parser.add_argument("--client", type=Path, help="by default, the one beside the server")
    parser.add_argument("pages", nargs="*", type=Path, help="by default, all")
    flags = parser.parse_args()
    client = flags.client or flags.server.with_name("busbar-client")
    pages = flags.pages or [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]

    problems = [problem for page in pages for problem in check_page(page, flags.server, client)]
    for problem in problems:
        print(problem)
    print(f"pages: {len(pages)}, problems: {len(problems)}")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
