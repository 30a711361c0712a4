"""The language server's CPU time for an edit, beside a full run, and its memory over many edits. Linux only."""

import argparse
import asyncio
import os
import statistics
import sys
import tempfile
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient
from speed import CORPUS, FULL, PROJECT, Bench

MEMLINT = [sys.executable, "-m", "memlint"]
NOTES = 21


def usage(pid: int) -> tuple[float, float]:
    """Milliseconds of CPU so far, children included, and resident megabytes."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    ticks, pages = sum(map(int, fields[11:15])), int(fields[21])
    return ticks * 1000 / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE") / 2**20


async def measure(repo: Path, edits: int) -> tuple[list[float], list[float]]:
    """The cost of an edit to each of some notes, from the smallest to the largest, and memory along the way."""
    client = LanguageClient("benchmark", "1")
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: None)
    await client.start_io(*MEMLINT, "--lsp")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities(), root_uri=repo.as_uri()))
    client.initialized(types.InitializedParams())
    pid = client._server.pid

    async def cost(note: Path, versions: range) -> float:
        uri, text, before = note.as_uri(), note.read_text(), usage(pid)[0]
        for version in versions:
            change = types.TextDocumentContentChangeWholeDocument(f"{text}\nOne more line, number {version}.\n")
            document = types.VersionedTextDocumentIdentifier(version, uri)
            client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
            # The server publishes before it answers.
            await client.text_document_hover_async(
                types.HoverParams(types.TextDocumentIdentifier(uri), types.Position(0, 0))
            )
        return (usage(pid)[0] - before) / len(versions)

    notes = sorted((repo / CORPUS["ai-agents"][0]).rglob("*.md"), key=lambda path: (path.stat().st_size, path))
    costs = {}
    for note in (notes[len(notes) * (2 * at + 1) // (2 * NOTES)] for at in range(NOTES)):
        item = types.TextDocumentItem(note.as_uri(), "markdown", 0, note.read_text())
        client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await cost(note, range(1, 2))
        costs[note] = await cost(note, range(2, 5))
    typical, memory = sorted(costs, key=costs.get)[NOTES // 2], []
    for start in range(5, 5 + edits, 100):
        await cost(typical, range(start, start + 100))
        memory.append(usage(pid)[1])
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return sorted(costs.values()), memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=1000)
    parser.add_argument("--corpus", metavar="DIR", type=Path, default=PROJECT.parent / "shared" / "corpus")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder).resolve(), options.corpus, None)
        full = statistics.median(bench.cost(FULL, " ".join(MEMLINT))[0] for _ in range(3))
        costs, memory = asyncio.run(measure(bench.repository(FULL.repository), options.edits))
    edit = statistics.median(costs)
    print(f"Full run: {full:,.0f} ms. Median edit: {edit:.0f} ms, {edit / full:.2f}×; target 0.1×.")
    print("Each note, ms:", *(f"{each:.0f}" for each in costs))
    print("Resident MB after each 100 edits:", *(f"{each:.0f}" for each in memory))


if __name__ == "__main__":
    main()
