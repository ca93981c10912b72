/** How a results file departs from one result a line in the exercise's words, whoever it says has won. */
import type { Verdict } from '../judge/code.ts';
import { quoted } from '../words.ts';
import { describeLookalike } from './lookalikes.ts';
import type { ResultsLine } from './results-file.ts';

export class FormatChecker {
  /** For each result, the first other way in which it was written. */
  readonly #variants = new Map<Verdict, string>();
  #firstStray: ResultsLine | null = null;
  #lastNumber = 0;
  #isJoined = false;

  add(line: ResultsLine): void {
    const { number, text, meaning, isAnswer } = line;
    if (!isAnswer) this.#firstStray ??= line;
    else if (meaning && text !== meaning && !this.#variants.has(meaning)) this.#variants.set(meaning, text);
    this.#isJoined ||= number === this.#lastNumber;
    this.#lastNumber = number;
  }

  /** Null if the lines that were added are in the exact form. */
  describe(): string | null {
    if (this.#variants.size > 0) return describeVariants([...this.#variants]);
    if (this.#isJoined) return 'The results are all on one line: write a line end after each.';
    if (!this.#firstStray) return null;
    const { number, text } = this.#firstStray;
    return text.trim() === ''
      ? `Line ${number} is an extra blank line: write one line for each board and no others.`
      : `Line ${number}, ${quoted(text)}, is an extra line: write only "X wins", "O wins" or "Draw" for each board.`;
  }
}

function describeVariants(variants: [meaning: Verdict, written: string][]): string {
  const examples = variants.map(([meaning, written]) => `${quoted(written)} should be "${meaning}"`).join(', ');
  const lookalike = variants.map(([, written]) => describeLookalike(written)).find(Boolean);
  if (lookalike) return `A result has ${lookalike}: ${examples}.`;
  const areAll = (mend: (written: string) => string): boolean =>
    variants.every(([meaning, written]) => mend(written) === mend(meaning));
  if (areAll((text) => text.trimEnd())) return `There are extra spaces at the end of the line: ${examples}.`;
  if (areAll((text) => text.trim().replace(/ +/g, ' '))) return `There are extra spaces: ${examples}.`;
  return `The ${areAll((text) => text.toLowerCase()) ? 'case of the letters' : 'wording'} is wrong: ${examples}.`;
}
