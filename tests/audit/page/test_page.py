import html
import json
import re
from decimal import Decimal

import pytest

from bridge.audit import timeline
from bridge.audit.page import content
from bridge.pricing import money
from tests.audit.browser import chromium
from tests.audit.chats import idle, read, text
from tests.audit.showcase import conversation, week
from tests.transcripts.samples import Claude, Codex

pytestmark = pytest.mark.libraries

MARKUP = '</script><img src=x onerror="alert(1)"><a href="x">link</a> &amp; $style %{y} <!--'
# Uses the page as a reader would, in a frame of the given width, and leaves what it saw in the title.
READER = """
const seen = {};
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((each) => each.textContent);
const type = (selector, value) => Object.assign(all(selector)[0], { value }).dispatchEvent(new Event("input"));
const back = () => new Promise((done) => { onpopstate = () => setTimeout(done); history.back(); });
(async () => {
  %s
  parent.postMessage(JSON.stringify(seen), "*");
})();
"""
FRAME = """<iframe src="%s" style="width: %dpx; height: 800px; border: 0"></iframe>
<script>addEventListener("message", (event) => { document.title = event.data; });</script>"""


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


def only_chart(path):
    (conversation,) = data_of(path)["conversations"]
    (chart,) = conversation["charts"]
    return chart


def drawn(path):
    document, console = chromium(path, "--dump-dom", "--virtual-time-budget=5000")
    assert console == []  # which is also where a blocked script or a blocked request would show
    return re.sub("<script.*?</script>", "", document, flags=re.DOTALL)


def used(path, steps, width=1400):
    unguarded = re.sub('<meta http-equiv="Content-Security-Policy".*?>', "", path.read_text(encoding="utf-8"), count=1)
    path.write_text(f"{unguarded}<script>{READER % steps}</script>", encoding="utf-8")
    (frame := path.with_name("frame.html")).write_text(FRAME % (path.as_uri(), width))
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", drawn(frame))[1]))


def amount(shown):
    return Decimal(shown.strip("<$").replace(",", ""))


def test_draws_the_savings_first_and_then_the_context_the_dollars_and_the_findings(page, scratch_state):
    week(scratch_state)
    path = page("--all")
    chart, document = data_of(path)["conversations"][0]["charts"][0], drawn(path)
    assert len(re.findall(r'class="js-fill" d="M', document)) == len(chart["series"]) > 8
    words = "Hide 6 unused skills", "user-invocable-only", "Added", "Where the dollars", "Large results", "Plotly"
    places = [document.index(each) for each in words]
    assert places == sorted(places)


def test_charts_tables_and_findings_agree(page, scratch_state, audit):
    week(scratch_state)
    data, report = data_of(page("--all")), audit()
    total, conversations = float(report.usd()), data["conversations"]
    charts = [chart for each in conversations for chart in each["charts"]]
    assert data["figures"][0][0] == money.dollars(report.usd())
    assert sum(each["usd"] for each in conversations) == pytest.approx(total)
    assert {each["kind"]: each["usd"] for each in data["kinds"]} == {k: float(v) for k, v in report["kinds"].items()}
    assert sum(sum(each["cost"] + each["premium"]) for each in charts) == pytest.approx(
        total - float(report.usd("aside"))
    )

    missed = sum(Decimal(each["usd"]) for each in report.findings("cache_miss"))
    assert sum(sum(each["premium"]) for each in charts) == pytest.approx(float(missed))
    assert data["figures"][2][0] == money.dollars(missed)
    for source in data["sources"]:
        name, _, tokens, *_ = source["values"]
        if "orders.json" in name or "tracker" in name:
            assert sum(n for each in charts for added in each["added"] for n, label in added if label == name) == tokens
    for theme in data["themes"]:
        parts = [amount(each["cost"]) for each in (*theme["cases"], theme["rest"]) if each]
        assert abs(sum(parts) - amount(theme["cost"])) <= Decimal("0.03")
    assert [each["saves"] for each in data["savings"]] == [
        money.dollars(Decimal(s["saves_usd"])) for s in report["savings"]
    ]


def test_the_bands_of_each_request_are_its_prompt(page, scratch_state):
    chat = conversation(scratch_state)
    chart = only_chart(page(chat.save()))
    prompts = [usage.input + usage.cache_read + usage.cache_write for usage in chat.billed]
    del prompts[chart["compactions"][0] - 1]  # the compaction's own request
    assert list(map(sum, zip(*(series["tokens"] for series in chart["series"])))) == prompts


def test_inherited_history_is_not_drawn_as_the_prefix(page, chat, audit):
    chat.context += 110_000
    idle(idle(chat.reply(), 3).compact(), 3)
    bands = {series["kind"]: series["tokens"] for series in only_chart(page(chat.save()))["series"]}
    report = audit(chat)
    assert set(bands["prefix"]) == {report.source("prefix", "Claude Code")["tokens"]}
    assert bands["history"][0] == report.source("history", "from before the transcript begins")["tokens"] > 100_000


def test_a_long_conversation_is_sampled_and_keeps_its_dollars(page, chat, audit, monkeypatch):
    monkeypatch.setattr(timeline, "MOST_POINTS", 10)
    chart = only_chart(page(idle(chat.reply(), 94).save()))
    assert len(chart["requests"]) == 10 and sum(chart["cost"]) == pytest.approx(float(audit(chat).usd()))


def test_every_conversation_is_listed_and_those_that_findings_link_to_are_drawn(page, scratch_state, monkeypatch):
    monkeypatch.setattr(content, "MOST_DRAWN_POINTS", 0)
    for number in range(15):
        idle(Codex(scratch_state).prompt(f"Task {number}:\n  do it.").reply(), number).save()
    data = data_of(page("--all"))
    assert {each["title"] for each in data["conversations"]} == {f"Task {number}: do it." for number in range(15)}
    linked = {case["link"]["conversation"] for theme in data["themes"] for case in theme["cases"]}
    assert {each["id"] for each in data["conversations"] if each["charts"]} == linked != set()


def test_a_reader_finds_sorts_follows_a_finding_and_goes_back(page, scratch_state):
    week(scratch_state)
    steps = """
    type("#conversations input", "GIFT shop 2026-09");
    seen.found = texts("#conversations td a");
    all("#conversations td a")[0].click();
    all("#sources th button")[1].click();
    seen.loads = texts("#sources td:nth-child(2)").map(Number);
    all("#findings .case").find((each) => each.textContent.includes("orders.json")).querySelector("a").click();
    seen.followed = texts("#conversation-title, #tooltip ul:first-of-type");
    type("#conversations input", "");
    await back();
    seen.back = [...texts("#conversation-title, #conversations td a"), all("#conversations input")[0].value];
    """
    seen = used(page("--all"), steps)
    assert seen["found"] == ["Add gift cards"] and seen["loads"] == sorted(seen["loads"], reverse=True)
    assert seen["followed"][0] == "Fix rounding in checkout" and "+23,000fixtures/orders.json" in seen["followed"][1]
    assert seen["back"] == ["Add gift cards", "Add gift cards", "GIFT shop 2026-09"]


@pytest.mark.parametrize("width", [360, 960])
def test_nothing_is_cut_off_or_hidden(width, page, scratch_state):
    week(scratch_state)
    idle(read(Claude(scratch_state).prompt("Look " * 30), "deep/" * 40 + "a.py", 150_000).reply(), 60).save()
    steps = """
    const isOut = (box) => box.left < 0 || box.right > document.documentElement.clientWidth || !box.width;
    const isCut = (each) => isOut(each.getBoundingClientRect()) || each.scrollWidth > each.clientWidth + 1;
    seen.cut = all("td, th, #tooltip li > span, #advised pre, .case > span").filter(isCut).map((it) => it.outerHTML);
    seen.width = innerWidth;
    """
    assert used(page("--since", "2026-09-01"), steps, width) == {"cut": [], "width": width}


def test_transcript_text_stays_text_while_the_page_is_used(page, chat):
    read(chat, "<b>a.py</b><a href=x>y</a>", 3000).call("Bash", {"command": f"curl '{MARKUP}'"}, text(9000))
    idle(chat.reply(), 12).records.append({"customTitle": MARKUP})
    steps = """
    type("#sources input", "A.PY");
    type("#request", 1);
    Object.assign(seen, { rows: texts("#sources td:first-child"), tooltip: texts("#tooltip")[0] });
    seen.title = texts("h1")[0];
    seen.elements = all('img, a[href="x"], td b').length;
    """
    seen = used(page(chat.save()), steps)
    assert seen["rows"] == ["<b>a.py</b><a href=x>y</a>"] and (seen["elements"], seen["title"]) == (0, MARKUP)
    assert "Request 2" in seen["tooltip"] and "+3,000<b>a.py</b><a href=x>y</a>" in seen["tooltip"]


def test_the_page_holds_no_credential(page, scratch_state):
    key = "sk-ant-api03-" + "a1B2" * 12
    read(Claude(scratch_state).prompt(f"Use {key}."), f"{key}.txt", 3000).reply().save()
    assert key not in page("--all").read_text(encoding="utf-8")


def test_replaces_only_a_page_of_its_own(page, command, tmp_path):
    assert page("--all") == page("--all")
    (theirs := tmp_path / "index.html").write_text("<title>My site</title>")
    status, printed = command("audit", "--all", "--html", theirs)
    assert (
        status == 1 and "not a page that Leadline wrote" in printed and theirs.read_text() == "<title>My site</title>"
    )


def test_an_empty_audit_has_a_page_too(page):
    assert "Nothing here is worth fixing." in drawn(page("--all"))
