"""Finds the images and attachments that an issue links to. They are never fetched."""

import re
from typing import Literal, NamedTuple

from crashlens.triage.case import Texts

_MOST = 20
_URL = re.compile(r"https?://[^\s<>\"'`()\[\]]{1,500}")
_SHOWN_AS_IMAGE = re.compile(r"(?:!\[[^\[\]\n]{0,200}\]\(|<img\s[^<>]{0,200}src=[\"']?)$", re.IGNORECASE)
_IMAGE = re.compile(
    r"//(?:(?:private-)?user-images\.githubusercontent\.com/|(?:i\.)?imgur\.com/)"
    r"|//[^/]+/(?:user-attachments|[^/]+/[^/]+)/assets/[0-9a-f]"
)
_ATTACHMENT = re.compile(
    r"//[^/]+/(?:user-attachments|[^/]+/[^/]+)/files/\d"
    r"|//(?:gist\.github(?:usercontent)?\.com|pastebin\.com|paste\.[\w.]+|dpaste\.\w+|drive\.google\.com)/"
    r"|\.log$"
)
_NO_EVIDENCE = ("shields.io", "badge", "logo", "avatars.", "emoji")


class Link(NamedTuple):
    kind: Literal["image", "attachment"]
    url: str


def unread_links(texts: Texts) -> list[Link]:
    links: dict[str, Link] = {}
    for _, text in texts:
        for found in _URL.finditer(text):
            url, start = found[0].rstrip(".,;:"), found.start()
            if url in links or any(word in url for word in _NO_EVIDENCE):
                continue
            if _IMAGE.search(url) or _SHOWN_AS_IMAGE.search(text, max(0, start - 220), start):
                links[url] = Link("image", url)
            elif _ATTACHMENT.search(url):
                links[url] = Link("attachment", url)
            if len(links) == _MOST:
                return list(links.values())
    return list(links.values())
