import html
import json
import re

import pytest

from bridge.audit import timeline
from tests.audit.browser import chromium
from tests.audit.chats import idle, read, text
from tests.audit.showcase import conversation

pytestmark = pytest.mark.libraries

MARKUP = '</script><img src=x onerror="alert(1)"><a href="x">link</a> &amp; $style %{y} <!--'
# Uses the page as a reader would, and leaves what it saw in the title.
READER = """
const seen = {};
const last = document.getElementById("choice").options.length - 1;
Object.assign(document.getElementById("choice"), { selectedIndex: last }).dispatchEvent(new Event("change"));
Object.assign(document.getElementById("filter"), { value: "A.PY" }).dispatchEvent(new Event("input"));
Plotly.Fx.hover("context", { xval: 3 }, "xy");
seen.tooltip = document.querySelector("#context .hovertext").textContent;
seen.rows = [...document.querySelectorAll("#sources td:first-child")].map((cell) => cell.textContent);
seen.elements = document.querySelectorAll("img, main a").length;
document.title = JSON.stringify(seen);
"""


@pytest.fixture
def page(command, tmp_path):
    def write(*arguments):
        path = tmp_path / "a report #1.html"
        status, printed = command("audit", *arguments, "--html", path)
        assert status == 0 and path.as_uri() in printed
        return path

    return write


def data_of(path):
    return json.loads(re.search('type="application/json">(.*?)</script>', path.read_text(encoding="utf-8"))[1])


def drawn(path):
    document, console = chromium(path, "--dump-dom")
    assert console == []  # which is also where a blocked script or a blocked request would show
    return re.sub("<script.*?</script>", "", document, flags=re.DOTALL)


def test_draws_the_context_the_dollars_and_the_findings(page, scratch_state):
    path = page(conversation(scratch_state).save())
    (context,), document = data_of(path)["contexts"], drawn(path)
    assert len(re.findall(r'class="js-fill" d="M', document)) == len(context["series"]) > 8
    assert document.count('class="point"') > 2 * len(context["requests"])
    for words in "fixtures/orders.json", ">compaction<", "Large results carried", "Not worth fixing.", "Plotly":
        assert words in document


def test_the_bands_of_each_request_are_its_prompt_and_the_bars_are_the_bill(page, scratch_state, audit):
    chat = conversation(scratch_state)
    (context,) = data_of(page(chat.save()))["contexts"]
    prompts = [usage.input + usage.cache_read + usage.cache_write for usage in chat.billed]
    del prompts[context["compactions"][0] - 1]  # the compaction's own request
    assert list(map(sum, zip(*(series["tokens"] for series in context["series"])))) == prompts
    report = audit(chat)
    assert sum(context["cost"] + context["premium"]) == pytest.approx(float(report.usd() - report.usd("aside")))


def test_a_long_conversation_is_sampled_and_keeps_its_dollars(page, chat, audit, monkeypatch):
    monkeypatch.setattr(timeline, "MOST_POINTS", 10)
    (context,) = data_of(page(idle(chat.reply(), 94).save()))["contexts"]
    assert len(context["requests"]) == 10 and sum(context["cost"]) == pytest.approx(float(audit(chat).usd()))


def test_transcript_text_stays_text_while_the_page_is_used(page, chat, scratch_state):
    conversation(scratch_state).save()
    read(chat, "<b>a.py</b><a href=x>y</a>", 3000).call("Bash", {"command": f"curl '{MARKUP}'"}, text(9000))
    idle(chat.reply(), 12).records.append({"customTitle": MARKUP})
    chat.save()
    path = page("--all")
    assert html.escape(MARKUP, quote=False) in drawn(path)

    source = path.read_text(encoding="utf-8")
    unguarded = re.sub('<meta http-equiv="Content-Security-Policy".*?>', "", source, count=1)
    path.write_text(f"{unguarded}<script>{READER}</script>", encoding="utf-8")
    seen = json.loads(html.unescape(re.search("<title>(.*?)</title>", drawn(path))[1]))
    assert seen["rows"] == ["app/<b>a.py</b><a href=x>y</a>"] and seen["elements"] == 0
    assert "Request 3" in seen["tooltip"] and "<b>a.py</b><a href=x>y</a>" in seen["tooltip"]


def test_an_empty_audit_has_a_page_too(page):
    assert "Nothing here is worth fixing." in drawn(page("--all"))
