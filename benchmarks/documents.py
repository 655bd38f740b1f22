"""Document conversion beside the `markitdown` command, which neither grades nor renders a page.

Each generated document is mentioned in a prompt and timed through the hook, from the shell's start to the reply: with
an empty cache, and again as a cache hit. "Median" is that of the documents' ratios, and "total" the ratio of the sums.
The folder rows give all the documents to one prompt or command, against markitdown run on each in turn. The long PDFs
go through `leadline convert`, whose memory figure is the peak of its largest process, the worker.

The PDF with tables is also timed beside pymupdf4llm, the best other reader of tables that needs no download. Its
licence is the AGPL, so it is no dependency: this suite installs it into an environment of its own.
"""

import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from tests.documents.samples import office, pdf, saved

from .measure import Command, Row, Timing, bare_python, costs, faster, hook, memory, race, terminal

PEER = "markitdown"
TABLE_PEER, TABLE_PEER_VERSION = "pymupdf4llm", "2.2"
PDFS = {
    "memo.pdf": pdf.memo,
    "report-3.pdf": pdf.report,
    "report-40.pdf": lambda: pdf.report(40),
    "partly-scanned.pdf": pdf.mixed,
    "scan.pdf": pdf.scan,
}
OTHERS = {
    "contract.docx": saved.sample,
    "handbook.docx": lambda path: office.docx(path, *(pdf.prose(80, seed) for seed in range(1500))),
    "ledger.xlsx": saved.sample,
    "orders.xlsx": lambda path: office.xlsx(path, [[n, pdf.prose(4, n), (n * 1.25, "$0.00")] for n in range(5000)]),
    "ledger.xls": saved.sample,
    "briefing.pptx": saved.sample,
    "novel.epub": lambda path: office.epub(path, *(f"<p>{pdf.prose(3000, seed)}</p>" for seed in range(20))),
    "lunch.msg": office.msg,
    "bundle.zip": lambda path: office.archive(path, {"memo.pdf": pdf.memo(), "report.pdf": pdf.report()}),
}


def rows(home, large):
    folder = home.project / "documents"
    folder.mkdir()
    for name, content in PDFS.items():
        (folder / name).write_bytes(content())
    for name, write in OTHERS.items():
        write(folder / name)

    def empty_the_cache():
        settle()
        shutil.rmtree(Path(home.env["LEADLINE_HOME"], "cache/documents"), ignore_errors=True)

    def mention(*names, before):
        prompt = " and ".join(f"documents/{name}" for name in names)
        return hook(home, "UserPromptSubmit", {"prompt": prompt}, expect=" `/", before=before)

    timings = {}
    for name in *PDFS, *OTHERS:
        commands = mention(name, before=empty_the_cache), mention(name, before=settle), Command([PEER, folder / name])
        first, _, theirs = timings[name] = race(home, *commands, runs=3)
        yield faster(f"hook, {name}", first, theirs, PEER, at_least=8 if name == "report-3.pdf" else None)
    first, again, theirs = zip(*timings.values())
    yield median("hook, median", first, theirs, at_least=8)
    yield faster("hook, total", total(first), total(theirs), PEER, at_least=6)
    yield median("hook, median of cache hits", again, theirs, at_least=20)

    together = {
        "hook, all in one prompt": mention(*timings, before=empty_the_cache),
        "terminal, the folder": terminal("convert", folder, expect="14 documents", before=empty_the_cache),
        "terminal, the folder from the cache": terminal("convert", folder, expect="(cached)"),
    }
    for case, ours in zip(together, race(home, *together.values(), runs=3)):
        yield faster(case, ours, total(theirs), PEER)
    one = terminal("convert", folder / "report-3.pdf", expect="document.md", before=empty_the_cache)
    yield faster("terminal, report-3.pdf", *race(home, one, Command([PEER, folder / "report-3.pdf"])), PEER)
    check = hook(home, "PreToolUse", {"tool_input": {"file_path": folder / "report-40.pdf"}})
    yield costs("hook, checking a PDF before Read", *race(home, check, bare_python()), "a bare Python")
    yield with_tables(home, empty_the_cache)
    yield from long_pdfs(home, empty_the_cache)


def with_tables(home, empty_the_cache):
    folder = Path(os.environ["LEADLINE_TOOLS"], f"{TABLE_PEER}-{TABLE_PEER_VERSION}")
    if not folder.exists():
        subprocess.run(["uv", "venv", "--quiet", "--no-project", "--python", sys.executable, folder], check=True)
    wanted = f"{TABLE_PEER}=={TABLE_PEER_VERSION}"
    subprocess.run(["uv", "pip", "install", "--quiet", "--python", folder, wanted], check=True)
    (home.project / "tables.pdf").write_bytes(pdf.accounts(40))
    ours = terminal("convert", "tables.pdf", expect="document.md", before=empty_the_cache)
    script = f"import {TABLE_PEER}; print({TABLE_PEER}.to_markdown('tables.pdf', use_ocr=False))"
    theirs = Command([folder / "bin/python", "-c", script], expect="|---|")
    return faster("terminal, 40 pages of tables", *race(home, ours, theirs, runs=3), TABLE_PEER, at_least=20)


def long_pdfs(home, empty_the_cache):
    commands = []
    for pages in 200, 5000:
        (home.project / f"{pages}.pdf").write_bytes(pdf.report(pages))
        commands.append(terminal("convert", f"{pages}.pdf", expect="document.md", before=empty_the_cache))
    short, long, theirs = race(home, *commands, Command([PEER, "200.pdf"]), runs=1, warm_up=False)
    yield faster("terminal, 200 pages", short, theirs, PEER)
    yield costs("terminal, 5,000 pages", long, short, "200 pages", at_most=28)
    yield memory("terminal, 5,000 pages", long, at_most=300)


def median(case, ours, theirs, at_least):
    ratio = statistics.median(peer.seconds / own.seconds for own, peer in zip(ours, theirs))
    return Row(case, ratio, f"x as fast as {PEER}", at_least=at_least)


def total(timings):
    return Timing(*map(sum, zip(*timings)))


def settle():
    """The hook's converter prunes the cache after the reply has gone."""
    time.sleep(0.1)
