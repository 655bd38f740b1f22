import gzip
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.rig import REGISTRY, copy_product


class Clone:
    """The working tree as a git repository of its own, also served at `url` on loopback."""

    def __init__(self, folder):
        self.path = copy_product(folder / "leadline")
        self.git("init", "--initial-branch=main")
        self.commit()

    def git(self, *arguments, stdin=b""):
        command = ["git", "-c", "user.name=Leadline", "-c", "user.email=tests@leadline.invalid", *arguments]
        return subprocess.run(command, input=stdin, cwd=self.path, check=True, capture_output=True).stdout

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--message=A release")


class GitHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        refs = self.server.clone.git("upload-pack", "--stateless-rpc", "--advertise-refs", ".")
        self.answer("advertisement", b"001e# service=git-upload-pack\n0000" + refs)

    def do_POST(self):
        asked = self.rfile.read(int(self.headers["Content-Length"]))
        asked = gzip.decompress(asked) if self.headers["Content-Encoding"] else asked
        self.answer("result", self.server.clone.git("upload-pack", "--stateless-rpc", ".", stdin=asked))

    def answer(self, kind, body):
        self.send_response(200)
        self.send_header("Content-Type", f"application/x-git-upload-pack-{kind}")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def clone(home):
    with ThreadingHTTPServer(("127.0.0.1", 0), GitHandler) as server:
        server.clone = Clone(home.root / "source")
        server.clone.url = f"http://127.0.0.1:{server.server_port}/leadline.git"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server.clone
        server.shutdown()


@pytest.fixture
def newcomer(home):
    """A home with no private environment and no uv, which may reach the package registry."""
    (programs := home.root / "bin").mkdir()
    for name in "claude", "codex", "node", "git":
        (programs / name).symlink_to(shutil.which(name))
    (programs / "python3").symlink_to(os.path.realpath(sys.executable))
    del home.env["LEADLINE_RUNTIME"], home.env["LEADLINE_HOME"]
    home.env |= REGISTRY | {"PATH": f"{programs}:/usr/bin:/bin"}
    home.timeout = 900
    return home
