"""The language server: inlay hints, hovers and diagnostics for the open documents."""

from __future__ import annotations

import re
import time
from typing import NamedTuple

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from .. import __version__
from ..pricing.catalog import Catalog
from ..system.errors import LeadlineError
from . import hover, kinds
from .calls.sites import Role
from .findings import Finding, Pricer
from .kinds import Kind
from .scanner import Scanned, Scanner
from .syntax.source import Position, Span

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


class Shown(NamedTuple):
    range: types.Range
    finding: Finding


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, because pygls places a partial change wrongly after a form feed or U+2028.
        super().__init__("leadline", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.pricer = Pricer(Catalog(), time.time())
        self.shown: dict[str, list[Shown]] = {}

    def reload_prices(self) -> None:
        """So that a refresh or an edit of the user's own prices shows without a restart."""
        try:
            self.pricer = Pricer(Catalog(), time.time())
        except LeadlineError as error:
            self.window_show_message(types.ShowMessageParams(types.MessageType.Error, str(error)))

    def read(self, uri: str) -> None:
        document = self.workspace.get_text_document(uri)
        kind = kinds.of(document.path)
        if kind in (None, Kind.OTHER):
            kind = kinds.named(document.language_id or "") or kind
        content, scanner = document.source.encode("utf-8", "replace"), Scanner()
        scanned = Scanned(document.path, [])
        if kind and scanner.is_worth_parsing(content):
            scanned = scanner.scan(document.path, content, kind)
        found, gap = (
            [each for each in self.pricer.findings([scanned]) if each.site.role is not Role.MENTION],
            scanned.gap,
        )
        lines = re.split("\r\n|\r|\n", document.source) if found or gap else []
        shown = [Shown(self._range(finding.site.span, lines), finding) for finding in found]
        self.shown[uri] = shown
        diagnostics = [
            types.Diagnostic(where, flag.text, _SEVERITIES[flag.severity], flag.code, source="leadline")
            for where, finding in shown
            for flag in finding.flags
        ]
        if gap:
            at = gap.at or Position(1, 1)
            where = self._range(Span(at, at), lines)
            diagnostics.append(types.Diagnostic(where, gap.reason, types.DiagnosticSeverity.Hint, source="leadline"))
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, document.version))

    def _range(self, span: Span, lines: list[str]) -> types.Range:
        """In the units that the editor chose: UTF-16, unless it asked for others."""
        ends = []
        for line, column in span:
            written = lines[line - 1] if line <= len(lines) else ""
            before = written[: column - 1 + (line == 1 and written.startswith("\ufeff"))]
            ends.append(types.Position(line - 1, self.workspace.position_codec.client_num_units(before)))
        return types.Range(*ends)


def serve() -> None:
    server = Server()
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_saved)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(types.TEXT_DOCUMENT_INLAY_HINT)(_hints)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    server.start_io()


# pygls passes the server to a handler whose first parameter is named `ls`.
def _opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    ls.reload_prices()
    ls.read(params.text_document.uri)


def _changed(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    ls.read(params.text_document.uri)


def _saved(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    """The saved file may hold prices, or constants that the other documents import."""
    ls.reload_prices()
    for uri in list(ls.shown):
        ls.read(uri)
    workspace = ls.client_capabilities.workspace
    if workspace and workspace.inlay_hint and workspace.inlay_hint.refresh_support:
        ls.workspace_inlay_hint_refresh(None)


def _closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.shown.pop(params.text_document.uri, None)
    ls.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))


def _hints(ls: Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    return [
        types.InlayHint(where.end, finding.summary(), tooltip=_described(ls, [finding]), padding_left=True)
        for where, finding in ls.shown.get(params.text_document.uri, ())
        if params.range.start.line <= where.end.line <= params.range.end.line
    ]


def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    shown = ls.shown.get(params.text_document.uri, ())
    here = [each for each in shown if each.range.start <= params.position <= each.range.end]
    return types.Hover(_described(ls, [each.finding for each in here]), here[0].range) if here else None


def _described(ls: Server, findings: list[Finding]) -> types.MarkupContent:
    texts = (hover.markdown(finding, ls.pricer.at, ls.pricer.catalog.age()) for finding in findings)
    return types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(texts))
