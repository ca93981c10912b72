/**
 * The judge's entry point: a stream of a board file's bytes goes in, and the text of `results.txt` comes out.
 *
 *     bytes -> line-buffer.ts -> reader.ts -> parser.ts -> board codes -> results.ts -> text
 *                                         \-> fast/ ----/
 *
 * To learn how a file is understood, read `text/cells.ts`, `layout.ts` and then `parser.ts`. The code in `fast/` only
 * gets the parser's answers sooner.
 */
import type { BoardSink } from './findings.ts';
import { BoardReader } from './reader.ts';
import { ResultsText } from './results.ts';
import type { Summary } from './summary.ts';

/** Makes some other output than `results.txt` from the boards, such as that of `--explain`. */
export interface Report {
  add(code: number, line: number): void;
  /** Returns the output for the boards that were added since the last call. */
  take(): Uint8Array;
}

/**
 * Judges a board file, and hands the output to `write` piece by piece. A piece's bytes are reused once `write` has
 * finished with it. If this throws a `BoardFileRefusal`, the caller must discard all that has been written.
 */
export async function judge(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  write: (piece: Uint8Array) => unknown,
  { report, isInteractive }: { report?: Report | undefined; isInteractive?: boolean } = {},
): Promise<Summary> {
  // `results` counts the verdicts, so it is needed even when a report replaces its text.
  const results = new ResultsText();
  const sink: BoardSink = (codes, line) => {
    results.add(codes);
    report?.add(codes[0] ?? 0, line);
  };
  const reader = new BoardReader(sink, { lineNumbers: report !== undefined, isInteractive });

  // `flush` does not wait for the write that it starts, so the next chunk is judged while this piece is written.
  let writing: Promise<unknown> = Promise.resolve();
  async function flush(): Promise<void> {
    await writing;
    const text = results.take();
    const piece = report?.take() ?? text;
    if (piece.length > 0) writing = Promise.resolve(write(piece));
    // A failed write is thrown by the next `await writing`. Until then it must not count as an unhandled rejection.
    writing.catch(() => {});
  }

  try {
    for await (const chunk of chunks) {
      reader.write(chunk);
      await flush();
      if (reader.stopped) break;
    }
    const summary = reader.end();
    await flush();
    return { ...summary, tally: results.tally };
  } finally {
    await writing;
  }
}
