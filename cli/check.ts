/** The `check` command, which compares results files with a board file and runs no program. */
import { existsSync, statSync } from 'node:fs';
import { type BoardFile, refuseIfTooLargeToCheck } from '../core/exercise/board-file.ts';
import {
  causeBeyondDrawing,
  checkResultsFile,
  describeCheck,
  makeChecksCsv,
  type NamedCheck,
  type ResultsContent,
} from '../core/exercise/check.ts';
import { groupResultsFiles } from '../core/exercise/class-results.ts';
import { groupByMistake } from '../core/exercise/match-mistakes.ts';
import { grouped, printable, quoted } from '../core/words.ts';
import { loadBoardFile, readWhole } from './exercise/files.ts';
import { drawWrongBoard, paragraph } from './exercise/text.ts';
import { EXIT, Failure, say, withFileErrors } from './failure.ts';
import { nameOfInput } from './io/input.ts';
import { STANDARD } from './io/output.ts';
import { isZip, type ListedFile, listFolder, listZip, PLACEHOLDER, readEntry } from './mark/hand-ins/entries.ts';
import { paint } from './terminal/text.ts';

interface Options {
  json?: boolean;
  csv?: boolean;
}

/** A results file is read only when its turn comes, so that a large class is never in memory at once. */
interface PendingFile {
  name: string;
  read(): Promise<ResultsContent>;
}

const missingFile = (name: string): PendingFile => ({ name, read: async () => ({ kind: 'missing' }) });

function pendingFile(name: string, readBytes: () => Promise<Uint8Array>): PendingFile {
  async function read(): Promise<ResultsContent> {
    try {
      return { kind: 'read', bytes: await readBytes() };
    } catch (error) {
      if (error instanceof Failure) return { kind: 'unreadable', cause: error.message };
      throw error;
    }
  }
  return { name, read };
}

async function readResultsEntry(entry: ListedFile): Promise<Uint8Array> {
  if (entry.refusal) throw new Failure(entry.refusal);
  await withFileErrors('read', entry.path, () => refuseIfTooLargeToCheck(entry.size));
  return readEntry(entry).catch(() => {
    throw new Failure(`Cannot read ${printable(entry.path)}.`);
  });
}

/** A folder or a zip gives one results file for each student in it. Any other path is itself a results file. */
async function resultsFilesIn(path: string): Promise<PendingFile[]> {
  if (path !== STANDARD && !existsSync(path)) return [missingFile(path)];
  const isFolder = path !== STANDARD && statSync(path).isDirectory();
  if (!isFolder && !isZip(path)) return [pendingFile(path, () => readWhole(path))];

  const files = await withFileErrors('read', path, async () =>
    isFolder ? listFolder(path) : (await listZip(path)).entries,
  );
  const byPath = new Map(files.map((file) => [file.path, file]));
  function fileAt(name: string, innerPath: string | null | undefined): PendingFile {
    const entry = byPath.get(innerPath ?? '');
    return entry ? pendingFile(name, () => readResultsEntry(entry)) : missingFile(name);
  }
  const { entries, strays } = groupResultsFiles([...byPath.keys()]);
  if (entries.length <= 1) return [fileAt(path, entries[0]?.path)];
  for (const stray of strays.filter((each) => !each.endsWith(PLACEHOLDER))) {
    say(`${quoted(stray, 200)} is nobody's results, and was not checked.`);
  }
  return entries.map((entry) => fileAt(entry.name, entry.path));
}

function drawCheck(checked: NamedCheck, boards: number): string {
  const { name, verdict, firstWrong } = checked;
  const cause = causeBeyondDrawing(checked);
  const parts = [`${printable(name)}: ${paint(verdict === 'right' ? 'green' : 'red', describeCheck(checked, boards))}`];
  if (firstWrong && verdict === 'wrong') parts.push(drawWrongBoard(firstWrong, '  '));
  if (cause) parts.push(paragraph(cause, '  '));
  return parts.length > 1 ? `${parts.join('\n\n')}\n` : parts.join('');
}

/**
 * If the board file is refused and one of the results files holds boards, the error says that the arguments are
 * swapped.
 */
async function loadBoards(path: string, resultsNames: string[]): Promise<BoardFile> {
  try {
    return (await loadBoardFile(path)).file;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    for (const name of resultsNames.filter((each) => existsSync(each) && statSync(each).isFile())) {
      if (await loadBoardFile(name).catch(() => null)) {
        const hint = `${printable(name)} has boards. Name the board file first: game-suite check BOARDS RESULTS`;
        throw new Failure(`${error.message}\n${hint}`);
      }
    }
    throw error;
  }
}

export async function run(boardsPath: string, names: string[], { json, csv }: Options): Promise<void> {
  const file = await loadBoards(boardsPath, names);
  say(`${printable(nameOfInput(boardsPath))}: ${file.summary}`);
  const checks: NamedCheck[] = [];
  for (const name of names) {
    for (const results of await resultsFilesIn(name)) {
      checks.push(checkResultsFile(file, results.name, await results.read()));
    }
  }
  const right = checks.filter(({ verdict }) => verdict === 'right').length;
  if (right < checks.length) process.exitCode = EXIT.failed;

  if (csv) process.stdout.write(makeChecksCsv(checks));
  else if (json) for (const each of checks) console.log(JSON.stringify({ ...each, summary: file.summary }));
  else for (const each of checks) console.log(drawCheck(each, file.boards.length));
  if (checks.length === 1 || json) return;
  say(`Right: ${grouped(right)} of ${grouped(checks.length)}.`);
  for (const { sentence, students } of groupByMistake(checks)) {
    say(paragraph(`A program that ${sentence}: ${printable(students.map(({ name }) => name).join(', '))}.`));
  }
}
