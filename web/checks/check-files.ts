/** Checks results files against a board file, or tidies one, with the same code as the `check` and `tidy` commands. */
import { Refusal } from '../../core/errors.ts';
import { readBoardFile, refuseIfTooLargeToCheck } from '../../core/exercise/board-file.ts';
import { checkResultsFile, type NamedCheck, type ResultsContent } from '../../core/exercise/check.ts';
import { makeBoards, STOP_LINE } from '../../core/exercise/exact-format.ts';
import { looksLikeResults, SAMPLE_LENGTH } from '../../core/exercise/results-file.ts';
import { isResultsName } from '../../core/files/results-names.ts';
import { decodeText } from '../../core/text/decode.ts';
import { judgeFile } from './judge-file.ts';

export interface ResultsFile {
  name: string;
  /** Null for a student who has no results file. */
  content: Blob | null;
}

export interface Checked {
  boards: number;
  checks: NamedCheck[];
}

async function bytesOf(file: Blob): Promise<Uint8Array> {
  refuseIfTooLargeToCheck(file.size);
  // A browser refuses to read a file that has changed since it was chosen.
  const bytes = await file.arrayBuffer().catch(() => null);
  if (!bytes) throw new Refusal('unreadable', 'The file could not be read. If it has changed, choose it again.');
  return new Uint8Array(bytes);
}

async function readContent(file: Blob | null): Promise<ResultsContent> {
  if (!file) return { kind: 'missing' };
  try {
    return { kind: 'read', bytes: await bytesOf(file) };
  } catch (error) {
    if (error instanceof Refusal) return { kind: 'unreadable', cause: error.message };
    throw error;
  }
}

export async function checkFiles(boards: Blob, files: ResultsFile[]): Promise<Checked> {
  const file = await readBoardFile(await bytesOf(boards));
  const checks: NamedCheck[] = [];
  for (const { name, content } of files) checks.push(checkResultsFile(file, name, await readContent(content)));
  return { boards: file.boards.length, checks };
}

export async function tidyFile(boards: Blob): Promise<string> {
  return makeBoards((await readBoardFile(await bytesOf(boards))).boards) + STOP_LINE;
}

async function holdsResults(file: File): Promise<boolean> {
  return looksLikeResults(decodeText(await bytesOf(file.slice(0, SAMPLE_LENGTH))));
}

/**
 * Gives the indexes of the board files among files that were dropped together. The others are taken for results. A file
 * that is dropped alone counts as boards even if the judge refuses it, unless its name or its lines are those of
 * results.
 */
export async function findBoardFiles(files: File[]): Promise<number[]> {
  const found: number[] = [];
  for (const [at, file] of files.entries()) {
    if (isResultsName(file.name)) continue;
    const isLoneBoardFile = files.length === 1 && !(await holdsResults(file));
    if (isLoneBoardFile || (await judgeFile(file)).is === 'judged') found.push(at);
  }
  return found;
}
