/** The output of `judge --json` and `judge --explain`. */
import { boardOf } from '../../core/judge/code.ts';
import { type ExplainedBoard, explain } from '../../core/judge/explain.ts';
import type { Report } from '../../core/judge/judge.ts';
import { CELLS, pieceAt } from '../../core/rules/grid.ts';
import type { Side } from '../../core/rules/types.ts';
import { printable } from '../../core/words.ts';

/**
 * Each board is written as a head, which says where it is, and a body. The body depends only on the cells, and is
 * cached.
 */
interface ReportFormat {
  head(board: number, line: number): string;
  body(explanation: ExplainedBoard): string;
}

/** Writes one JSON object on each line. In both formats, `file` is given only if several files are being judged. */
export function jsonFormat(file?: string): ReportFormat {
  const start = file === undefined ? '{' : `{"file":${JSON.stringify(file)},`;
  return {
    head: (board, line) => `${start}"board":${board},"line":${line},`,
    // The head has already opened the object, so the body's own brace is cut off.
    body: (explanation) => `${JSON.stringify(explanation).slice(1)}\n`,
  };
}

export function explainFormat(file?: string): ReportFormat {
  const start = file === undefined ? 'Board' : `${printable(file)}, board`;
  return {
    head: (board, line) => `${start} ${board} (line ${line}): `,
    body({ cells, result, winningLine, state, reason }) {
      const shown = CELLS.map((cell) =>
        winningLine?.includes(cell) ? `[${pieceAt(cells, cell)}]` : ` ${pieceAt(cells, cell)} `,
      );
      const rows = [0, 3, 6].map((at) => `  ${shown.slice(at, at + 3).join('')}`.trimEnd());
      const label = { finished: 'Finished', unfinished: 'Unfinished', impossible: 'Could not arise in play' }[state];
      return `${result}\n${rows.join('\n')}\n  ${label}: ${reason}.\n\n`;
    },
  };
}

export function createReport(format: ReportFormat, first: Side | undefined): Report {
  const bodies = new Map<number, string>();
  let boards = 0;
  let text = '';
  return {
    add(code, line) {
      const body = bodies.get(code) ?? format.body(explain(boardOf(code), first));
      bodies.set(code, body);
      text += format.head(++boards, line) + body;
    },
    take() {
      const bytes = Buffer.from(text);
      text = '';
      return bytes;
    },
  };
}
