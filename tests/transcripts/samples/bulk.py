"""A home with any amount of history, for benchmarks.

The mix is near that of published conversations: half of the bytes from Claude Code, a third from Codex and the rest
from Pi; files of about half a megabyte; and for each gigabyte about 640,000 lines and 150,000 requests.
"""

import base64
import random
from datetime import date, timedelta
from pathlib import Path

from .chat import MARK, START, line, total
from .claude import Claude
from .codex import Codex
from .pi import Pi

_WORDS = [
    "def",
    "return",
    "self",
    "value",
    '"name"',
    "=",
    "if",
    "for",
    "in",
    "None",
    "error",
    "path",
    "=>",
    "{",
    "}",
    "(items)",
    "[0]",
    "import",
    "const",
    "\t",
    "#",
    "the",
    "of",
    "a",
]
_MIX = ((Claude, 8, 1900, 1100), (Codex, 5, 3300, 1500), (Pi, 3, 650, 0))  # chats, a result's median size, thinking
_DAYS = 100


def grow(home, megabytes, *, one_file=False):
    """Write about that much history. Return the number of requests in it, and their usage."""
    chats = _originals(Path(home), one_file)
    templates = [(chat, "".join(map(line, chat.records)).encode()) for chat in chats]
    billed, written, copy = [], 0, 0
    while written < megabytes * 1e6:
        chat, content = templates[copy % len(templates)]
        lap, days = divmod(copy // len(templates), _DAYS)
        mark, day = f"{copy:06x}", date(2026, 9, 1) + timedelta(days)
        path = chats[0].path if one_file else chat.path.with_name(chat.path.name.replace(MARK, mark))
        content = content.replace(MARK.encode(), mark.encode()).replace(b'"2026-09-01T', f'"{day}T'.encode())
        content = content.replace(b'.000Z"', b'.%03dZ"' % (lap % 1000))  # ccusage takes equal times for copies
        if one_file:
            content = content.replace(chat.id.replace(MARK, mark).encode(), chats[0].id.encode())
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            written += file.write(content)
        billed.append(chat.billed)
        copy += 1
    return sum(map(len, billed)), total(map(total, billed))


def _originals(home, one_file):
    chance = random.Random(6)
    text = "\n".join(" ".join(chance.choices(_WORDS, k=chance.randint(2, 14))) for _ in range(9000))

    def some(median):
        size = min(40_000, int(chance.lognormvariate(0, 1.2) * median))
        return text[(start := chance.randrange(len(text) - size)) : start + size]

    chats = []
    for agent, count, median, thinking in _MIX[:1] if one_file else _MIX:
        for _ in range(count):
            chat = agent(home, f"/work/project-{len(chats) % 5}", start=START + 1800 * len(chats))
            chat.has_records = False
            if one_file:
                chat.add("system", subtype="compact_boundary", compactMetadata={"trigger": "auto"})
            for step in range(chance.randint(*((100, 200) if agent is Pi else (20, 90)))):
                if step % 8 == 0:
                    chat.wait(chance.choice([10, 40, 90, 400])).prompt(some(150) + "Go on.")
                calls = [_call(agent, chance, some(median // 2)) for _ in range(chance.choice([1, 1, 1, 2]))]
                hidden = base64.b64encode(chance.randbytes(chance.randint(0, 2 * thinking))).decode()
                chat.wait(chance.randint(1, 25)).calls(calls, some(80) * (step % 3 == 0), thinking=hidden)
                if agent is Claude:
                    hook = {"type": "hook_success", "hookName": "PostToolUse", "content": "", "stdout": "{}"}
                    chat.add("attachment", attachment=hook)
            chats.append(chat.reply(some(600) + "Done."))
    chance.shuffle(chats)
    return chats


def _call(agent, chance, result):
    path, first = f"src/module_{chance.randrange(40)}.py", chance.randrange(400)
    command = chance.choice(
        [f"sed -n '{first},{first + 80}p' {path}", f"grep -n error {path} | head", "pytest -q", "git diff"]
    )
    if agent is Codex:
        return "exec_command", {"cmd": command}, result
    if chance.random() < 0.4:
        return ("Read", {"file_path": path}, result) if agent is Claude else ("read", {"path": path}, result)
    return "Bash" if agent is Claude else "bash", {"command": command}, result
