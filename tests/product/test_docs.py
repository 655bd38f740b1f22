import re
import sys

import pytest

from tests.rig import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
README = (ROOT / "README.md").read_text(encoding="utf-8")
MANUAL = [ROOT / "README.md", *ROOT.glob("docs/*.md")]


def links(page):
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text)
    return [((page.parent / target).resolve() if target else page, part) for target, part in found]


def parts(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_generated_pages_are_up_to_date(home):
    done = home.run(sys.executable, str(ROOT / "scripts/reference"), "--check")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere_and_the_manual_leads_to_it(page):
    assert [(path, part) for path, part in links(page) if not path.exists() or (part and part not in parts(path))] == []
    leading = MANUAL if page.parent.name == "reference" else [ROOT / "README.md"]
    assert page.name == "README.md" or page in {path for other in leading for path, _ in links(other)}


def test_the_manual_is_short():
    pages = [page for page in MANUAL if page.name != "commands.md"]
    assert 5_000 < sum(len(page.read_text(encoding="utf-8").split()) for page in pages) <= 10_000


def test_the_readmes_commands_work_and_print_what_it_shows(home, clone):
    """Each `$` line of a console block runs in a clone. The lines under it must be in its output, in order."""
    home.project = clone.path
    home.claude("Sound the channel.")
    examples = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ |```).*\n)*)", README)
    assert examples
    for command, shown in examples:
        done = home.run("sh", "-c", command)
        assert done.returncode == 0, (command, done.stderr)
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in shown.splitlines())
        assert re.search(pattern, " ".join(done.stdout.split())), (command, done.stdout)


def test_the_readmes_exchange_is_what_the_user_is_told(home, clone):
    home.project = clone.path
    prompt, shown = re.search(r"(?s)❯ (.*?)\n.*?says: (.*?)```", README).groups()
    assert home.hook("UserPromptSubmit", prompt=prompt)["systemMessage"].split() == shown.split()
