/** Turns board codes into the text of `results.txt`. This runs for every board, so it is written for speed. */
import { VERDICTS, verdictTable } from './code.ts';
import type { VerdictCounts } from './summary.ts';

/** Every verdict's line fits in this many bytes, so it can be written with a single 64-bit store. */
const STORE_BYTES = 8;
/** The lengths of `X wins` or `O wins`, and of `Draw`, each with its line end. */
const WIN_BYTES = 7;
const DRAW_BYTES = 5;

/**
 * Writes a line for each code. It returns the number of bytes written, and the number of boards that O won.
 *
 * Each store writes eight bytes, and the next store overwrites those that lie past the line's end. The loop needs no
 * branch, because `verdict` is 0 if X wins, 1 if O wins and 2 for a draw. So `verdict & 1` counts a win for O, and
 * `verdict & 2` is the two bytes by which `Draw` is shorter than `X wins`.
 */
const writeLines = (() => {
  // The tables are constants of a closure because V8 then drops its checks on them, which halves the time.
  const verdicts = verdictTable();
  // Each line's bytes are held as a float, JavaScript's only fast 64-bit type. There are three verdicts but four
  // entries, so that an index masked with `& 3` is always in range.
  const lines = new Float64Array(new ArrayBuffer(4 * STORE_BYTES));
  VERDICTS.forEach((verdict, index) => {
    const bytes = new TextEncoder().encode(`${verdict}\n`.padEnd(STORE_BYTES));
    lines[index] = new DataView(bytes.buffer).getFloat64(0, true);
  });
  return (codes: Uint16Array, view: DataView): [length: number, oWins: number] => {
    let length = 0;
    let oWins = 0;
    for (let i = 0, count = codes.length | 0; i < count; i++) {
      const verdict = verdicts[codes[i]!]! & 3;
      view.setFloat64(length, lines[verdict]!, true);
      length = (length + 7 - (verdict & 2)) | 0;
      oWins = (oWins + (verdict & 1)) | 0;
    }
    return [length, oWins];
  };
})();

/** Collects the text of `results.txt`, and counts the verdicts. */
export class ResultsText {
  readonly tally: VerdictCounts = { 'X wins': 0, 'O wins': 0, Draw: 0 };
  /** Two buffers take turns, so that the caller can write one out while the other is being filled. */
  #bytes = new Uint8Array(0);
  #spare = new Uint8Array(0);
  #length = 0;

  add(codes: Uint16Array): void {
    const count = codes.length;
    this.#reserve(count * STORE_BYTES);
    const [length, oWins] = writeLines(codes, new DataView(this.#bytes.buffer, this.#length));
    // The loop need not count the draws, since the text's length shows how many short lines it has.
    const draws = (WIN_BYTES * count - length) / (WIN_BYTES - DRAW_BYTES);
    this.tally['X wins'] += count - oWins - draws;
    this.tally['O wins'] += oWins;
    this.tally.Draw += draws;
    this.#length += length;
  }

  /** Returns the text that was added since the last call. Its bytes are valid until the next call. */
  take(): Uint8Array {
    const text = this.#bytes.subarray(0, this.#length);
    [this.#bytes, this.#spare] = [this.#spare, this.#bytes];
    this.#length = 0;
    return text;
  }

  #reserve(more: number): void {
    if (this.#length + more <= this.#bytes.length) return;
    const grown = new Uint8Array((this.#length + more) * 2);
    grown.set(this.#bytes.subarray(0, this.#length));
    this.#bytes = grown;
  }
}
