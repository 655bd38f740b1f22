"""A copy of the product whose lock names a few tiny packages, served from a folder, so that a build takes a moment."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from bridge.runtime.health import REQUIRED
from tests.rig import copy_product


class Workshop:
    def __init__(self, folder, installer):
        self.product = copy_product(folder / "product")
        self.index, self.runtime, self.bin = folder / "index", folder / "runtime", folder / "bin"
        self.lock = self.product / "bridge/runtime/requirements.lock"
        self.bin.mkdir()
        for program in ["sh", "mkdir", "cat", *["uv"] * (installer == "uv")]:
            (self.bin / program).symlink_to(shutil.which(program))
        (self.bin / "python3").symlink_to(os.path.realpath(sys.executable))
        self.env = {
            "PATH": str(self.bin),
            "HOME": str(folder / "home"),
            "LEADLINE_RUNTIME": str(self.runtime),
            "CLAUDE_PLUGIN_ROOT": str(self.product),
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_RETRIES": "0",
            "UV_HTTP_RETRIES": "0",
            "UV_NO_CACHE": "1",
            "UV_PYTHON_INSTALL_MIRROR": (folder / "no-pythons").as_uri(),
        }
        self.use_index(self.index.as_uri())
        self.lock.write_text(self.publish("libraries", REQUIRED))

    def use_index(self, url):
        self.env |= {"PIP_INDEX_URL": url, "UV_DEFAULT_INDEX": url}

    def publish(self, name, modules=(), *, code="", tag="py3-none-any"):
        """Put a wheel in the index, and return its entry for a lock."""
        folder = self.index / name
        folder.mkdir(parents=True, exist_ok=True)
        stem = f"{name.replace('-', '_')}-1"
        with zipfile.ZipFile(path := folder / f"{stem}-{tag}.whl", "w") as wheel:
            for module in modules:
                wheel.writestr(module.replace(".", "/") + "/__init__.py", code)
            wheel.writestr(f"{stem}.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
            wheel.writestr(f"{stem}.dist-info/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n")
            wheel.writestr(f"{stem}.dist-info/RECORD", "")
        (folder / "index.html").write_text(f'<!DOCTYPE html><a href="{path.name}">{path.name}</a>')
        return f"{name}==1 \\\n    --hash=sha256:{hashlib.sha256(path.read_bytes()).hexdigest()}\n"

    def start(self, *arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        command = [self.product / "scripts/leadline", *arguments]
        return subprocess.Popen(command, env=self.env, cwd=self.bin, start_new_session=True, **pipes)

    def run(self, *arguments):
        """The exit status and all of the output."""
        with self.start(*arguments) as process:
            output = process.communicate(timeout=200)[0]
        return process.returncode, output

    def hook(self, event, **fields):
        command = ["sh", "-c", '. "$CLAUDE_PLUGIN_ROOT/hooks/entry.cmd"']
        stdin = json.dumps({"hook_event_name": event, "session_id": "s", **fields})
        done = subprocess.run(command, input=stdin, env=self.env, cwd=self.bin, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout or "{}")

    def ready(self):
        return sorted(self.runtime.glob("env-*/ready.json"))


@pytest.fixture
def workshop(tmp_path):
    return Workshop(tmp_path, "uv")


@pytest.fixture(params=["uv", "pip"])
def either_workshop(request, tmp_path):
    return Workshop(tmp_path, request.param)
