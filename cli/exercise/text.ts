/** Lays out the text that `check` and `mark` show to a student. It has no colours, because it also goes into files. */
import { captionOf, describeWrongBoard, type WrongBoard } from '../../core/exercise/check.ts';
import { decidingLine } from '../../core/judge/code.ts';
import { pieceAt, ROWS } from '../../core/rules/grid.ts';
import { quoted } from '../../core/words.ts';
import { wrap } from '../terminal/text.ts';

const WIDTH = 80;

export function paragraph(text: string, indent = ''): string {
  return wrap(text, WIDTH - indent.length).replace(/^/gm, indent);
}

/** The board, with its winning line in brackets, and beside it what was expected and what was written. */
export function drawWrongBoard(wrong: WrongBoard, indent = ''): string {
  const { board, cells, want, got } = wrong;
  if (cells === null) return indent + describeWrongBoard(wrong);
  const line = decidingLine(cells);
  const notes = [captionOf(board, cells), `expected  "${want}"`, `written   ${got === null ? 'nothing' : quoted(got)}`];
  const draw = (cell: number): string =>
    line?.includes(cell) ? `[${pieceAt(cells, cell)}]` : ` ${pieceAt(cells, cell)} `;
  return ROWS.map((row, at) => `${indent}${row.map(draw).join('')}    ${notes[at]}`).join('\n');
}
