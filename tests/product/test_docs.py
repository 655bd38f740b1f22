import re
import sys

import pytest

from tests.rig import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_generated_pages_are_up_to_date(home):
    done = home.run(sys.executable, str(ROOT / "scripts/reference"), "--check")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere_and_the_readme_leads_to_it(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", re.sub("`.*?`", "", page.read_text(encoding="utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert page.name == "README.md" or f"({page.relative_to(ROOT).as_posix()})" in README


def test_the_readmes_commands_work_and_print_what_it_shows(home, clone):
    """Each `$` line of a console block runs in a clone. The lines under it must be in its output, in order."""
    home.project = clone.path
    home.claude("Sound the channel.")
    examples = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ |```).*\n)*)", README)
    assert len(examples) >= 4
    for command, shown in examples:
        done = home.run("sh", "-c", command)
        assert done.returncode == 0, (command, done.stderr)
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in re.split("…|\n", shown))
        assert re.search(pattern, " ".join(done.stdout.split())), (command, done.stdout)
