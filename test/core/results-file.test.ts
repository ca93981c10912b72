/** The command and the site check a results file by the same rules. */
import { expect, test } from 'vitest';
import { readBoardFile } from '../../core/exercise/board-file.ts';
import { checkResultsFile } from '../../core/exercise/check.ts';
import { checkFiles } from '../../web/checks/check-files.ts';

const BOARDS = 'XXX\nOOX\nOXO\n\nXOX\nXOO\nOXX\nq\n';

test.each([
  ['results with the null that ends a C string', 'X wins\0\nDraw\0\n', 'format', /invisible null character/],
  ['a spreadsheet', 'PK\x03\x04\x14\0\x06\0\n\x08xl/workbook', 'no-results', /cannot be checked.*save it as CSV/],
])('%s: the site and the command agree', async (_, text, verdict, cause) => {
  const { checks } = await checkFiles(new Blob([BOARDS]), [{ name: 'Ann', content: new Blob([text]) }]);
  expect(checks).toMatchObject([{ verdict, cause: expect.stringMatching(cause) }]);
  const boards = await readBoardFile(Buffer.from(BOARDS));
  expect(checkResultsFile(boards, 'Ann', { kind: 'read', bytes: Buffer.from(text) })).toEqual(checks[0]);
});
