/**
 * What `import … from 'game-suite'` gives. All of it is promised for ever, so its types are written out here and none
 * is borrowed from `core/`, where they may change. `docs/library.md` is its manual.
 */
import { Refusal } from '../core/errors.ts';
import * as profiles from '../core/files/profile.ts';
import * as saves from '../core/files/save.ts';
import { decodeFile } from '../core/files/text-file.ts';
import { boardOf } from '../core/judge/code.ts';
import { explain } from '../core/judge/explain.ts';
import { BoardReader } from '../core/judge/reader.ts';
import { describeReading } from '../core/judge/summary.ts';
import { invalidNameReason, normaliseName } from '../core/names.ts';
import * as puzzles from '../core/puzzle/daily.ts';
import type { Position } from '../core/rules/types.ts';
import { analysisReport, positionFromCells } from '../core/solver/report.ts';
import { quoted } from '../core/words.ts';
import {
  ANALYSE_OPTIONS,
  BOARD,
  bytesOf,
  checked,
  DATE,
  JUDGE_OPTIONS,
  PROFILE_ROWS,
  SAVED_GAME,
} from './arguments.ts';

export type Game = 'classic' | 'numerical';
export type Side = 'X' | 'O' | 'odd' | 'even';
/** A file's text, or its bytes in UTF-8 or in UTF-16 with a byte order mark. */
export type Content = string | Uint8Array | ArrayBuffer;

/** What is thrown for bad input. Its message is fit to show. */
export interface RefusalError extends Error {
  name: 'Refusal';
  /** `impossible` if the text reads, but no game reaches that position. */
  code: 'unreadable' | 'impossible';
  /** From `judge`: up to 20. `line` is null where the whole file is at fault. */
  problems?: { line: number | null; text: string | null; cause: string }[];
}

export interface JudgedBoard {
  /** Counted from 1, as is the `line` on which it starts. */
  board: number;
  line: number;
  /** Nine characters, row by row, with a dot for an empty cell. */
  cells: string;
  result: 'X wins' | 'O wins' | 'Draw';
  /** Cells are numbered 1 to 9. */
  winningLine: [number, number, number] | null;
  state: 'finished' | 'unfinished' | 'impossible';
  reason: string;
}

/** How a file was read, so that its owner can see a misunderstanding. */
export interface Reading {
  /** All of the following as a sentence, as the command prints it. */
  summary: string;
  /** In a few words. There are several where files were joined. */
  layouts: string[];
  /** How many titles, comments and drawn lines were skipped, and the lines of the first five. */
  skipped: number;
  skippedLines: number[];
  /** The line of the stop word, if boards may follow it, which were not judged. */
  stoppedAt: number | null;
}

/** Judges a board file. Either side may have started, unless `first` says. */
export async function judge(
  content: Content,
  options: { first?: 'X' | 'O' } = {},
): Promise<JudgedBoard[] & { reading: Reading }> {
  const first = checked('The options', JUDGE_OPTIONS, options)?.first ?? undefined;
  const boards: JudgedBoard[] = [];
  const add = (code: number, line: number): void => {
    const explained = explain(boardOf(code), first);
    // A copy, so that a caller who changes it does not change the rules.
    const winningLine: JudgedBoard['winningLine'] = explained.winningLine && [...explained.winningLine];
    boards.push({ board: boards.length + 1, line, ...explained, winningLine });
  };
  const reader = new BoardReader(([code = 0], line) => add(code, line), { lineNumbers: true });
  reader.write(bytesOf(content));
  const read = reader.end();
  const { layouts, skipped, skippedLines, stoppedAt } = read;
  const reading: Reading = { summary: describeReading(read), layouts, skipped, skippedLines, stoppedAt };
  // Not enumerable, so that the array still compares and prints as a list of boards.
  return Object.defineProperty(boards, 'reading', { value: reading }) as JudgedBoard[] & { reading: Reading };
}

/** How the game ends for the side to move, with best play, and in how many moves by both sides. */
export interface Outcome {
  value: 'win' | 'tie' | 'loss';
  plies: number;
}

export interface Analysis extends Outcome {
  board: string;
  /** Null once the game is over. */
  turn: Side | null;
  /** Every legal move. `digit` is null in classic TicTacToe. */
  moves: (Outcome & { cell: number; digit: number | null })[];
}

/** Solves a position such as `XX.OO....`. `game` tells what an empty board is, and `first` who moves if either could. */
export function analyse(cells: string, options: { game?: Game; first?: Side } = {}): Analysis {
  const { game, first } = checked('The options', ANALYSE_OPTIONS, options) ?? {};
  const board = checked('The board', BOARD, cells);
  return analysisReport(positionOf(board, { ...(game && { game }), ...(first && { first }) }));
}

export interface Puzzle {
  date: string;
  board: string;
  turn: Side;
  /** The one move that wins, and the moves by both sides that the win takes. */
  solution: { cell: number; digit: number };
  plies: number;
}

/** The Numerical puzzle of a date such as `2027-01-31`. */
export function dailyPuzzle(date: string): Puzzle {
  const { solution, ...puzzle } = puzzles.dailyPuzzle(checked('The date', DATE, date));
  return { ...puzzle, solution: { cell: solution.cell, digit: solution.digit ?? 0 } };
}

export interface SavedGame {
  game: Game;
  board: string;
  /** The side that did not move last, even if the game is over. */
  next: Side;
}

/** Reads a saved game. A `notice` is something to tell the player, though the file loaded. */
export function parseSave(content: Content): SavedGame & { notice: string | null } {
  const { position, notice } = saves.parseSave(decodeFile(bytesOf(content)));
  return { game: position.kind, board: position.board, next: position.next, notice };
}

/** Writes a saved game as the Java program does. Refuses one that would not load again as it is. */
export function makeSave(saved: SavedGame): string {
  const { game, board, next } = checked('A saved game', SAVED_GAME, saved);
  const position = positionOf(board, { game });
  const text = saves.makeSave({ ...position, next });
  const loaded = parseSave(text);
  if (loaded.next !== next || loaded.game !== position.kind) {
    throw new Refusal('impossible', `On this board ${next} cannot be next.`);
  }
  return text;
}

export interface ProfileRow {
  name: string;
  wins: number;
  losses: number;
  ties: number;
  total: number;
}

/** Reads a profile: the two players, then any further rows. */
export function parseProfile(content: Content): ProfileRow[] {
  return profiles.parseProfile(decodeFile(bytesOf(content)));
}

/** Writes a profile as the Java program does, which needs the names PlayerOne and PlayerTwo on the first two rows. */
export function makeProfile(rows: readonly ProfileRow[]): string {
  const named = checked('A profile', PROFILE_ROWS, rows).map((row) => ({ ...row, name: normaliseName(row.name) }));
  const [one, two, ...others] = named;
  if (!one || !two) throw new Refusal('unreadable', 'A profile needs two rows.');
  const reason = others.map(({ name }) => invalidNameReason(name)).find(Boolean);
  if (reason) throw new Refusal('unreadable', reason);
  const text = profiles.makeProfile([one, two, ...others]);
  // Reading it back refuses counts that the format cannot hold.
  profiles.parseProfile(text);
  return text;
}

function positionOf(cells: string, options: { game?: Game; first?: Side }): Position {
  const position = positionFromCells(cells, options);
  if (!position) throw new Refusal('unreadable', `${quoted(cells)} is not nine cells, such as X...O....`);
  if (options.game && options.game !== position.kind) {
    throw new Refusal('unreadable', `${quoted(cells)} is not a position of the game ${quoted(options.game)}.`);
  }
  return position;
}
