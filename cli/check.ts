import { existsSync, statSync } from 'node:fs';
import { type BoardFile, refuseIfTooLargeToCheck } from '../core/exercise/board-file.ts';
import { causeBeyondDrawing, check, describeCheck, makeChecksCsv, type NamedCheck } from '../core/exercise/check.ts';
import { groupResultsFiles } from '../core/exercise/class-results.ts';
import { groupByMistake } from '../core/exercise/match-mistakes.ts';
import { decodeText } from '../core/text/decode.ts';
import { grouped, printable, quoted } from '../core/words.ts';
import { loadBoardFile, readWhole } from './exercise/files.ts';
import { drawWrongBoard, paragraph } from './exercise/text.ts';
import { EXIT, Failure, say, withFileErrors } from './failure.ts';
import { nameOfInput } from './io/input.ts';
import { STANDARD } from './io/output.ts';
import { type FileEntry, isZip, listFolder, listZip, PLACEHOLDER, readEntry } from './mark/hand-ins/entries.ts';
import { paint } from './terminal/text.ts';

interface Options {
  json?: boolean;
  csv?: boolean;
}

interface ResultsFile {
  name: string;
  /** Null if there is no such file. */
  read(): Promise<Uint8Array | null>;
}

/** A folder or a zip stands for each student's results file in it. */
async function resultsFilesIn(path: string): Promise<ResultsFile[]> {
  if (path !== STANDARD && !existsSync(path)) return [{ name: path, read: async () => null }];
  const isFolder = path !== STANDARD && statSync(path).isDirectory();
  if (!isFolder && !isZip(path)) return [{ name: path, read: () => readWhole(path) }];

  const files = await withFileErrors('read', path, async () =>
    isFolder ? listFolder(path) : (await listZip(path)).entries,
  );
  const byPath = new Map(files.map((file) => [file.path, file]));
  const { entries, strays } = groupResultsFiles([...byPath.keys()]);
  const read = async (file: FileEntry | undefined): Promise<Uint8Array | null> => {
    if (!file) return null;
    if (file.refusal) throw new Failure(file.refusal);
    await withFileErrors('read', file.path, () => refuseIfTooLargeToCheck(file.size));
    return readEntry(file).catch(() => Promise.reject(new Failure(`Cannot read ${printable(file.path)}.`)));
  };
  if (entries.length <= 1) return [{ name: path, read: () => read(byPath.get(entries[0]?.path ?? '')) }];
  for (const stray of strays.filter((each) => !each.endsWith(PLACEHOLDER)))
    say(`${quoted(stray, 200)} is nobody's results, and was not checked.`);
  return entries.map((entry) => ({ name: entry.name, read: () => read(byPath.get(entry.path ?? '')) }));
}

/** A file that cannot be read has no results, and the rest are checked. */
async function checkFile(boards: BoardFile, { name, read }: ResultsFile): Promise<NamedCheck> {
  try {
    const bytes = await read();
    return { name, ...check(boards, bytes && decodeText(bytes)) };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { name, ...check(boards, null), cause: error.message };
  }
}

function drawCheck(checked: NamedCheck, boards: number): string {
  const { name, verdict, firstWrong } = checked;
  const cause = causeBeyondDrawing(checked);
  const parts = [`${printable(name)}: ${paint(verdict === 'right' ? 'green' : 'red', describeCheck(checked, boards))}`];
  if (firstWrong && verdict === 'wrong') parts.push(drawWrongBoard(firstWrong, '  '));
  if (cause) parts.push(paragraph(cause, '  '));
  return parts.length > 1 ? `${parts.join('\n\n')}\n` : parts.join('');
}

/** If the board file is refused, and a file named as results has boards, the two have probably changed places. */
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
    for (const results of await resultsFilesIn(name)) checks.push(await checkFile(file, results));
  }
  const right = checks.filter(({ verdict }) => verdict === 'right').length;
  if (right < checks.length) process.exitCode = EXIT.failed;

  if (csv) process.stdout.write(makeChecksCsv(checks));
  else
    for (const each of checks)
      console.log(json ? JSON.stringify({ ...each, summary: file.summary }) : drawCheck(each, file.boards.length));
  if (checks.length === 1 || json) return;
  say(`Right: ${grouped(right)} of ${grouped(checks.length)}.`);
  for (const { sentence, students } of groupByMistake(checks)) {
    say(paragraph(`A program that ${sentence}: ${printable(students.map(({ name }) => name).join(', '))}.`));
  }
}
