/**
 * Finds format errors in a results file: other words, extra spaces or extra lines. It ignores who is said to have won.
 */
import type { Verdict } from '../judge/code.ts';
import { quoted } from '../words.ts';
import { describeLookalike } from './lookalikes.ts';
import type { ResultsLine } from './results-file.ts';

export class FormatChecker {
  /** The first wrong spelling of each result, such as "Tie" for "Draw". */
  readonly #variants = new Map<Verdict, string>();
  #firstExtraLine: ResultsLine | null = null;
  #lastNumber = 0;
  #isOnOneLine = false;

  /** `show` gives the text that is quoted for a line of the file. */
  constructor(private readonly show: (line: string) => string) {}

  add(line: ResultsLine): void {
    const { number, text, meaning, isAnswer } = line;
    if (!isAnswer) this.#firstExtraLine ??= line;
    else if (meaning && text !== meaning && !this.#variants.has(meaning)) this.#variants.set(meaning, text);
    // Results that were cut out of one line, such as `X winsDraw`, share its number.
    if (number === this.#lastNumber) this.#isOnOneLine = true;
    this.#lastNumber = number;
  }

  /** A sentence about the error, or null if the lines that were added have none. */
  describe(): string | null {
    if (this.#variants.size > 0) return describeVariants([...this.#variants], this.show);
    if (this.#isOnOneLine) return 'The results are all on one line: write a line end after each.';
    if (!this.#firstExtraLine) return null;
    const { number, text } = this.#firstExtraLine;
    return text.trim() === ''
      ? `Line ${number} is an extra blank line: write one line for each board and no others.`
      : `Line ${number}, ${quoted(this.show(text))}, is an extra line: write only "X wins", "O wins" or "Draw" for each board.`;
  }
}

function describeVariants(variants: [meaning: Verdict, written: string][], show: (line: string) => string): string {
  const examples = variants.map(([meaning, written]) => `${quoted(show(written))} should be "${meaning}"`).join(', ');
  const lookalike = variants.map(([, written]) => describeLookalike(written)).find(Boolean);
  if (lookalike) return `A result has ${lookalike}: ${examples}.`;
  const areFixedBy = (fix: (text: string) => string): boolean =>
    variants.every(([meaning, written]) => fix(written) === fix(meaning));
  if (areFixedBy((text) => text.trimEnd())) return `There are extra spaces at the end of the line: ${examples}.`;
  if (areFixedBy((text) => text.trim().replace(/ +/g, ' '))) return `There are extra spaces: ${examples}.`;
  if (areFixedBy((text) => text.toLowerCase())) return `The case of the letters is wrong: ${examples}.`;
  return `The wording is wrong: ${examples}.`;
}
