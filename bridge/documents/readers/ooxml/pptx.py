"""PowerPoint presentations."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ..collector import Collector
from ..containers.elements import attribute, outermost
from ..containers.package import Package
from ..markdown import markup
from ..markdown.slides import Slide, reading_of
from ..reading import DamagedError, Reading
from . import drawings
from .drawings import Part

_SHAPES = frozenset(["sp", "pic", "graphicFrame", "cxnSp", "grpSp"])
_USUAL_AREA = 720 * 540
_UNSIZED_SHARE = 0.4  # a placeholder takes its size from the layout: about the body of the slide
_DRAWN_OUTLINES = 20  # a slide of this many free-form shapes is a drawing, or text turned into curves


class _Shape(NamedTuple):
    element: Element
    role: str | None  # the kind of placeholder that it fills
    share: float


def read(source: Path) -> Reading:
    with Package(source) as package:
        presentation = _Presentation(Part(package, package.main_part() or "", Collector(numbered=False)))
        slides = list(presentation.slides())
        return reading_of(slides, presentation.part.collector, presentation.template_text())


class _Presentation:
    def __init__(self, part: Part) -> None:
        self.part = part
        self._root = part.xml()
        self._area = drawings.area(self._root.find("sldSz")) or _USUAL_AREA
        self._layouts: dict[str, None] = {}
        self._authors = {
            author.get("id", ""): author.get("name", "")
            for listing in (*part.linked("commentAuthors"), *part.linked("authors"))
            for author in listing.xml()
        }

    def slides(self) -> Iterator[Slide]:
        for entry in self._root.iterfind("sldIdLst/sldId"):
            try:
                yield self._slide(self.part.other(self.part.target(entry)))
            except DamagedError:
                self.part.collector.note("Some slides are missing from the file or damaged.")
                yield Slide(lost=True)

    def template_text(self) -> list[str]:
        """Fixed text on the layouts in use and their masters, such as a notice of confidentiality."""
        layouts = [self.part.other(name) for name in self._layouts]
        masters = {master.name: master for layout in layouts for master in layout.linked("slideMaster")}
        return [
            markup.join(drawings.paragraphs(part, body))
            for part in (*masters.values(), *layouts)
            for shape in self._shapes(part.xml())
            if shape.role is None and (body := shape.element.find("txBody")) is not None
            if body.find(".//fld") is None or body.find(".//r") is not None
        ]

    def _slide(self, part: Part) -> Slide:
        root = part.xml()
        slide = Slide(hidden=root.get("show") in ("0", "false"))
        for element, role, share in self._shapes(root):
            if role == "sldNum":
                continue
            blocks = list(filter(None, drawings.contents(part, element, share, role in ("body", "obj"))))
            slide.lost |= element.tag == "graphicFrame" and not blocks and element.find(".//tbl") is None
            if role in ("title", "ctrTitle") and not slide.title:
                slide.title = " ".join(blocks)
            elif role in ("ftr", "dt", "hdr"):
                slide.footers.append(markup.join(blocks))
            elif attribute(element.find("*/cNvPr"), "hidden") in ("1", "true"):
                slide.body.append(markup.aside("Hidden shape", markup.join(blocks)))
            else:
                slide.body += blocks
        if not slide.title and not slide.body:
            # Tools that export pages as slides often make each page the background.
            slide.body += [drawings.picture(part, each, 1) for each in root.iterfind("cSld/bg//blip")]
            slide.lost |= sum(1 for _ in root.iter("custGeom")) >= _DRAWN_OUTLINES
        if any(link.kind in ("video", "audio", "media") for link in part.package.links(part.name).values()):
            part.collector.note("Sound and video on the slides are not in the Markdown.")
        slide.figures = part.collector.take_figures()
        slide.notes = markup.join(text for notes in part.linked("notesSlide") for text in self._notes(notes))
        slide.comments = [text for listing in part.linked("comments") for text in self._comments(listing)]
        self._layouts.update(dict.fromkeys(part.package.linked(part.name, "slideLayout")))
        return slide

    def _shapes(self, parent: Element, scale: float = 1) -> Iterator[_Shape]:
        for element in outermost(parent, _SHAPES):
            if element.tag == "grpSp":
                outer, inner = (drawings.area(element.find(f"grpSpPr/xfrm/{name}")) for name in ("ext", "chExt"))
                yield from self._shapes(element, scale * (outer / inner if outer and inner else 1))
                continue
            placeholder = element.find("*/nvPr/ph")
            extent = element.find(".//xfrm/ext")
            share = _UNSIZED_SHARE if extent is None else scale * drawings.area(extent) / self._area
            yield _Shape(element, None if placeholder is None else placeholder.get("type", "obj"), share)

    def _notes(self, part: Part) -> Iterator[str]:
        for shape in self._shapes(part.xml()):
            if shape.role not in ("sldNum", "sldImg", "dt"):
                yield from drawings.contents(part, shape.element, 0)
        part.collector.take_figures()

    def _comments(self, part: Part) -> Iterator[str]:
        for comment in part.xml().iterfind("cm"):
            resolved = comment.get("status") == "resolved"
            for each in (comment, *comment.iterfind("replyLst/reply")):
                body = each.find("txBody")
                text = each.findtext("text", "") if body is None else markup.join(drawings.paragraphs(part, body))
                kind = "Reply" if each is not comment else "Resolved comment" if resolved else "Comment"
                yield markup.comment(self._authors.get(each.get("authorId", ""), ""), text, kind=kind)
