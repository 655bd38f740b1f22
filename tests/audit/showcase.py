"""An invented week's work with every kind of finding. `python -m tests.audit.showcase` draws docs/audit.png."""

import random
import sys

from tests.audit.chats import text
from tests.rig import ROOT, FakeAnthropic, FakeOpenAI, Home
from tests.transcripts.samples import Claude
from tests.transcripts.samples.chat import START

SMALL_FILES = ["src/cart/totals.py", "src/cart/coupons.py", "src/api/routes.py", "tests/test_totals.py", "README.md"]
SMALL_COMMANDS = ["git diff", "git status", "rg -n coupon src", "ruff check", "ls src/cart"]


TITLES = ["Add gift cards", "Speed up the order search", "Upgrade the payment client", "Tidy the coupon rules"]
SKILLS = ["release-notes", "quarterly-report", "translate", "slide-deck", "sql-review", "onboarding"]


def week(home):
    titles = ["Fix rounding in checkout", *TITLES]
    return [conversation(home, title, day).save() for day, title in enumerate(titles)]


def conversation(home, title="Fix rounding in checkout", day=0):
    chance = random.Random(4 + day)
    chat = Claude(home, "/work/shop", model="claude-opus-4-6", start=START + day * 86_400)
    chat.records.append({"type": "custom-title", "customTitle": title, "sessionId": chat.id})

    def call(tool, arguments, tokens):
        chat.calls([(tool, arguments, text(tokens, str(chance.random())))], text(chance.randrange(260)))

    def work(requests):
        for _ in range(requests):
            if (roll := chance.random()) < 0.3:
                call("Read", {"file_path": chance.choice(SMALL_FILES), "offset": 40}, chance.randint(200, 1100))
            elif roll < 0.65:
                call("Bash", {"command": chance.choice(SMALL_COMMANDS)}, chance.randint(40, 600))
            else:
                call("Edit", {"file_path": SMALL_FILES[0], "new_string": text(chance.randint(100, 700))}, 20)

    def turn(pause=30):
        chat.reply(text(250)).wait(pause).prompt(text(60))

    listing = "\n".join(f"- {name}: {text(250)}" for name in SKILLS)
    chat.attach("skill_listing", listing, content=listing)
    chat.attach("file", text(1800), filename="/work/shop/CLAUDE.md").prompt(text(120))
    work(5)
    call("mcp__tracker__search_issues", {"query": "rounding"}, 9000)
    work(6)
    call("Read", {"file_path": "fixtures/orders.json"}, 23_000 // (day + 1))
    work(9), turn()
    call("Bash", {"command": "pytest -vv"}, 7400)
    work(4)
    for first in range(1, 1800, 300):
        call("Bash", {"command": f"sed -n '{first},{first + 299}p' src/checkout/pricing.py"}, 2300), work(1)
    turn(pause=1500), work(9)
    call("Bash", {"command": "pytest -vv"}, 6800)
    work(12), turn(pause=900), work(1), turn(), chat.compact(text(3500)), work(8)
    call("Write", {"file_path": "docs/rounding.md", "content": text(900)}, 20)
    call("Read", {"file_path": "docs/rounding.md"}, 950)
    call("Read", {"file_path": "src/checkout/pricing.py"}, 13_500)
    work(10)
    call("Bash", {"command": "pytest -vv"}, 5200)
    work(12)
    return chat.reply(text(300))


if __name__ == "__main__":
    from PIL import Image

    from tests.audit.browser import chromium

    with FakeAnthropic() as anthropic, FakeOpenAI() as openai, Home(anthropic, openai) as home:
        page = home.root / "audit.html"
        week(home.path)
        home.env["COLUMNS"] = "80"
        sys.stdout.write(home.leadline("audit", "--all", "--html", page).stdout)
        chromium(page, "--window-size=1240,996", "--hide-scrollbars", f"--screenshot={home.root / 'audit.png'}")
        picture = Image.open(home.root / "audit.png").convert("RGB")
        picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
            ROOT / "docs/audit.png", optimize=True
        )
