"""The functions of PDFium that we call, from the shared library that pypdfium2 ships.

Importing pypdfium2 declares some 500 functions and takes longer than converting a short PDF, so these few are
declared here, on first use. A test holds each against pypdfium2's own declaration.
"""

from __future__ import annotations

import ctypes
import os
import sys
from ctypes import c_double, c_float, c_int, c_uint, c_ulong, c_void_p
from importlib.machinery import PathFinder
from typing import Any

# The result's type, then each argument's.
TYPES = {"-": None, "p": c_void_p, "i": c_int, "u": c_uint, "L": c_ulong, "f": c_float, "d": c_double}
SIGNATURES = {
    "FPDF_InitLibrary": "-",
    "FPDF_GetLastError": "L",
    "FPDF_LoadDocument": "ppp",
    "FPDF_CloseDocument": "-p",
    "FPDF_DocumentHasValidCrossReferenceTable": "ip",
    "FPDF_GetFormType": "ip",
    "FPDF_GetPageCount": "ip",
    "FPDF_LoadPage": "ppi",
    "FPDF_ClosePage": "-p",
    "FPDF_GetPageWidthF": "fp",
    "FPDF_GetPageHeightF": "fp",
    "FPDF_RenderPageBitmap": "-ppiiiiii",
    "FPDFBitmap_CreateEx": "piiipi",
    "FPDFBitmap_Destroy": "-p",
    "FPDFText_LoadPage": "pp",
    "FPDFText_ClosePage": "-p",
    "FPDFText_CountChars": "ip",
    "FPDFText_GetText": "ipiip",
    "FPDFText_GetBoundedText": "ipddddpi",
    "FPDFText_GetUnicode": "upi",
    "FPDFText_GetLooseCharBox": "ipip",
    "FPDFText_HasUnicodeMapError": "ipi",
    "FPDFText_GetTextObject": "ppi",
    "FPDFTextObj_GetTextRenderMode": "ip",
    "FPDFTextObj_SetTextRenderMode": "ipi",
    "FPDFTextObj_GetFont": "pp",
    "FPDFFont_GetIsEmbedded": "ip",
    "FPDFPage_CountObjects": "ip",
    "FPDFPage_GetObject": "ppi",
    "FPDFFormObj_CountObjects": "ip",
    "FPDFFormObj_GetObject": "ppL",
    "FPDFPageObj_GetType": "ip",
    "FPDFPageObj_GetBounds": "ippppp",
    "FPDFPageObj_SetStrokeWidth": "ipf",
    "FPDFPageObj_Transform": "-pdddddd",
    "FPDFPageObj_GetMatrix": "ipp",
    "FPDFPageObj_SetIsActive": "ipi",
    "FPDFPath_CountSegments": "ip",
    "FPDFPage_GetAnnotCount": "ip",
    "FPDFPage_GetAnnot": "ppi",
    "FPDFPage_CloseAnnot": "-p",
    "FPDFAnnot_GetSubtype": "ip",
    "FPDFAnnot_GetRect": "ipp",
    "FPDFAnnot_GetStringValue": "LpppL",
    "FPDFAnnot_CountAttachmentPoints": "Lp",
    "FPDFAnnot_GetAttachmentPoints": "ipLp",
    "FPDFAnnot_GetLink": "pp",
    "FPDFAnnot_GetFileAttachment": "pp",
    "FPDFAnnot_GetFormFieldType": "ipp",
    "FPDFAnnot_GetFormFieldName": "LpppL",
    "FPDFAnnot_GetFormFieldAlternateName": "LpppL",
    "FPDFAnnot_GetFormFieldValue": "LpppL",
    "FPDFAnnot_GetOptionCount": "ipp",
    "FPDFAnnot_GetOptionLabel": "LppipL",
    "FPDFAnnot_IsOptionSelected": "ippi",
    "FPDFLink_GetAction": "pp",
    "FPDFAction_GetURIPath": "LpppL",
    "FPDFDOC_InitFormFillEnvironment": "ppp",
    "FPDFDOC_ExitFormFillEnvironment": "-p",
    "FPDFDoc_GetAttachmentCount": "ip",
    "FPDFDoc_GetAttachment": "ppi",
    "FPDFAttachment_GetName": "LppL",
    "FPDFAttachment_GetFile": "ippLp",
}


class Library:
    def __init__(self) -> None:
        package = PathFinder.find_spec("pypdfium2_raw")
        name = {"win32": "pdfium.dll", "darwin": "libpdfium.dylib"}.get(sys.platform, "libpdfium.so")
        if not package or not package.origin:
            raise ImportError("pypdfium2 is not installed")
        self._shared = ctypes.CDLL(os.path.join(os.path.dirname(package.origin), name))
        self.FPDF_InitLibrary()

    def __getattr__(self, name: str) -> Any:
        function = getattr(self._shared, name)
        function.restype, *arguments = (TYPES[letter] for letter in SIGNATURES[name])
        function.argtypes = arguments
        setattr(self, name, function)
        return function


pdfium = Library()


def wide_string(function: Any, *arguments: object) -> str:
    """The result of a function that is called once for its size in bytes, and again to fill a buffer."""
    return filled(function, *arguments).decode("utf-16-le", "replace").rstrip("\0")


def filled(function: Any, *arguments: object) -> bytes:
    buffer = ctypes.create_string_buffer(function(*arguments, None, 0))
    function(*arguments, buffer, len(buffer))
    return buffer.raw
