/**
 * Finds what some records have in common (`fast-path.ts` says what a record is). The result is a **template**: the text
 * that they share, with a **slot** at each place where they differ. With ⏎ for a line end:
 *
 *     record      ⏎Game 7⏎XO.⏎.X.⏎O.X⏎
 *     record      ⏎Game 12⏎.OX⏎XO.⏎.OX⏎
 *     template    ⏎Game <number>⏎<cell><cell><cell>⏎<cell><cell><cell>⏎<cell><cell><cell>⏎
 */
import { boardOf } from '../code.ts';

export interface SampleRecord {
  /** The record, with one character for each byte. */
  record: string;
  /** The code of the board that the parser found in it. */
  code: number;
}

export interface Template {
  /** The shared text, with one character for each byte, and a character of `SLOT` for each slot. */
  text: string;
  /** How an empty cell is written. It is '' where nothing is written, as in `X,,O`. */
  emptyMark: string;
}

/**
 * Slots are written as control characters, which cannot occur in a record because the reader refuses them. The slots of
 * the nine cells are `firstCell` and the eight characters after it.
 */
export const SLOT = { number: '\x02', words: '\x03', firstCell: '\x10' };

const EMPTY_MARKS = ['.', '-', '_', 'b', 'B', ' ', ''];
const PIECE = /[xo]/gi;

const WORD_CHARACTER = '[^\\t\\n\\r ,;|"]';
/** A digit, or any letter but B, O and X. No cell has one, so a word that has one belongs to a title or a label. */
const NOT_A_MARK = '[ac-np-wyz\\d]';
/** Such a word, along with an X or O that stands before it, as in `X wins`. */
const WORD = `(?:[xo] )?${WORD_CHARACTER}*${NOT_A_MARK}${WORD_CHARACTER}*`;
/** A title or a label. */
const PHRASE = new RegExp(`${WORD}(?: ${WORD})*`, 'gi');

/** Returns null if the records differ in anything but their cells, titles and labels. */
export function templateOf(samples: SampleRecord[]): Template | null {
  // Replace each title or label by a slot, and each piece by an empty mark. The right mark makes all the records equal:
  // `XO.` and `.OX` both become `...` with a dot, but `--.` and `.--` with a dash.
  const masked = samples.map(({ record, code }) => ({ record: record.replace(PHRASE, SLOT.words), code }));
  const withoutPieces = (mark: string): string[] => masked.map(({ record }) => record.replace(PIECE, mark));
  const emptyMark = EMPTY_MARKS.find((mark) => new Set(withoutPieces(mark)).size === 1);
  if (emptyMark === undefined) return null;
  const [emptyRecord = ''] = withoutPieces(emptyMark);

  const cellPositions = findCells(masked, emptyMark);
  if (!cellPositions) return null;
  const characters = [...emptyRecord];
  for (const [cell, position] of cellPositions) {
    const slot = String.fromCharCode(SLOT.firstCell.charCodeAt(0) + cell);
    // The slot replaces the empty mark. If empty cells have no mark, it goes in before the separator that follows.
    characters[position] = emptyMark === '' ? slot + characters[position] : slot;
  }

  const phrases = phraseTemplates(samples);
  return { text: characters.join('').replaceAll(SLOT.words, () => phrases.shift() ?? ''), emptyMark };
}

/**
 * Maps each cell to its position in the record of an empty board. The samples' pieces show where the cells are: if a
 * board's first piece is in cell 4, then cell 4 is where its record has the first X or O, and so on. Returns null if
 * two samples disagree.
 *
 * A cell that is empty in every sample is not found. It gets no slot, so a record with a piece there will not match.
 */
function findCells(masked: SampleRecord[], emptyMark: string): Map<number, number> | null {
  const cellPositions = new Map<number, number>();
  for (const { record, code } of masked) {
    // If empty cells have no mark, removing the pieces moves each position left by the number of pieces before it.
    const positions = indexesOfPieces(record).map((index, before) => (emptyMark === '' ? index - before : index));
    const cells = indexesOfPieces(boardOf(code));
    if (positions.length !== cells.length) return null;
    for (const [at, cell] of cells.entries()) {
      const position = positions[at] ?? 0;
      if (cellPositions.has(cell) && cellPositions.get(cell) !== position) return null;
      cellPositions.set(cell, position);
    }
  }
  return cellPositions;
}

function indexesOfPieces(text: string): number[] {
  return Array.from(text.matchAll(PIECE), ({ index }) => index);
}

/**
 * The template of each phrase in a record, in order. A phrase that differs only in its numbers from sample to sample
 * keeps its text, with number slots, as that is quicker to match. Any other phrase becomes one slot for words.
 */
function phraseTemplates(samples: SampleRecord[]): string[] {
  const phrasesOf = ({ record }: SampleRecord): string[] =>
    record.match(PHRASE)?.map((phrase) => phrase.replace(/\d+/g, SLOT.number)) ?? [];
  const [first = [], ...others] = samples.map(phrasesOf);
  return first.map((phrase, at) => (others.every((phrases) => phrases[at] === phrase) ? phrase : SLOT.words));
}
