/** The error that the judge throws for a file that it will not judge. */
import { Refusal } from '../errors.ts';
import { MAX_PROBLEMS } from '../limits.ts';
import { printable, quoted } from '../words.ts';

export interface BoardFileProblem {
  /** The number of the line at fault, or null if the problem concerns the whole file. */
  line: number | null;
  /** The text of that line, if it helps to quote it. */
  text: string | null;
  cause: string;
}

/** Gives a text such as `line 5: a long row: 4 cells where 3 belong (found "OXOO")`. */
function describeProblem({ line, text, cause }: BoardFileProblem): string {
  const place = line === null ? '' : `line ${line}: `;
  const quotation = text === null ? '' : ` (found ${quoted(text)})`;
  return place + cause + quotation;
}

export class BoardFileRefusal extends Refusal {
  constructor(readonly problems: BoardFileProblem[]) {
    super('unreadable', problems.map(describeProblem).join('\n'));
  }

  static ofWholeFile(cause: string): BoardFileRefusal {
    return new BoardFileRefusal([{ line: null, text: null, cause }]);
  }

  /** Returns one line of text for each problem, each starting with the file's name. */
  lines(file: string): string[] {
    const lines = this.problems.map(describeProblem);
    if (this.problems.length >= MAX_PROBLEMS) lines.push(`stopped reading after ${MAX_PROBLEMS} problems`);
    return lines.map((line) => `${printable(file)}: ${line}`);
  }
}
