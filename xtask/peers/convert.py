"""Runs one Python peer over a list of files.

Usage: convert.py PEER JOBS OUT_DIR. It reads and reports as
crates/extract/examples/convert.rs does.
"""

import json
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

Converter = Callable[[Any, bytes, str], Any]

# Each peer's module, and its call. Only the peer that runs is imported.
PEERS: dict[str, tuple[str, Converter]] = {
    "trafilatura": (
        "trafilatura",
        lambda peer, data, url: peer.extract(
            data.decode(), url=url, output_format="markdown"
        ),
    ),
    "resiliparse": (
        "resiliparse.extract.html2text",
        lambda peer, data, _: peer.extract_plain_text(data.decode(), main_content=True),
    ),
    "html-to-markdown": (
        "html_to_markdown",
        lambda peer, data, _: peer.convert(data.decode()).content,
    ),
    "pypdfium2": (
        "pypdfium2",
        lambda peer, data, _: "\n\n".join(
            page.get_textpage().get_text_bounded() for page in peer.PdfDocument(data)
        ),
    ),
    "PyMuPDF": (
        "pymupdf",
        lambda peer, data, _: "\n\n".join(
            page.get_text() for page in peer.open(stream=data)
        ),
    ),
    "pymupdf4llm": (
        "pymupdf4llm",
        lambda peer, data, _: peer.to_markdown(
            import_module("pymupdf").open(stream=data)
        ),
    ),
    "anydoc": ("anydoc", lambda peer, data, _: peer.to_markdown_bytes(data)),
}


def metadata(peer: Any, data: bytes, url: str) -> dict[str, str | None]:
    """What trafilatura finds, under the names that our converter writes."""
    found = peer.extract_metadata(data.decode(), default_url=url)
    return {"title": found.title, "author": found.author, "published": found.date}


def main(name: str, jobs: str, out: str) -> None:
    module, convert = PEERS[name]
    peer = import_module(module)
    spent, failures = 0.0, 0
    for job in Path(jobs).read_text().splitlines():
        ident, path, _, url = job.split("\t")
        data = Path(path).read_bytes()
        start = time.process_time()
        try:
            text = convert(peer, data, url)
        except Exception as error:  # noqa: BLE001
            print(f"{ident}: {error}", file=sys.stderr)
            text = None
        spent += time.process_time() - start
        if text is None:
            failures += 1
        else:
            Path(out, f"{ident}.md").write_text(text, "utf-8", "replace")
        # Outside the timed call, which asks for the text alone.
        if name == "trafilatura":
            Path(out, f"{ident}.json").write_text(json.dumps(metadata(peer, data, url)))
    print(spent, failures)


if __name__ == "__main__":
    main(*sys.argv[1:])
