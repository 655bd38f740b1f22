"""The peer of a hand-off: gives an untouched transcript to `codex app-server`, and checks nothing."""

import json
import os
import subprocess
import sys

session = {"path": sys.argv[1], "cwd": os.getcwd(), "title": "Raw"}
item = {"itemType": "SESSIONS", "description": "Raw", "details": {"sessions": [session]}}
server = subprocess.Popen(["codex", "app-server"], stdin=-1, stdout=-1, stderr=subprocess.DEVNULL, text=True)


def exchange(message, until):
    print(json.dumps(message), file=server.stdin, flush=True)
    return until and next(line for line in server.stdout if until in line)


exchange({"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "raw", "version": "1"}}}, '"id":1')
exchange({"method": "initialized"}, "")
print(exchange({"id": 2, "method": "externalAgentConfig/import", "params": {"migrationItems": [item]}}, "/completed"))
server.stdin.close()
