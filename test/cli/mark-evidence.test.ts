/** Cases in which a student could be scored for something that is not their program's doing. */
import { expect, test } from 'vitest';
import { findHandIns } from '../../cli/mark/hand-ins/find.ts';
import { JUDGE, mark, needsLook, withTool } from '../support/hand-ins.ts';
import { folderWith } from '../support/scratch.ts';

test("in a class's folder, names that look like those of one student on Canvas are separate hand-ins", async () => {
  const { cwd } = folderWith({ 'lab_3_71_ann.py': 'pass', 'lab_3_72_bo.py': 'pass' });
  const { handIns } = await findHandIns([cwd], true);
  expect(handIns.map(({ name }) => name)).toEqual(['lab_3_71_ann.py', 'lab_3_72_bo.py']);
});

withTool('python3')('an error that follows from a file that could not be given costs no points', () => {
  const program = `${JUDGE.python}
import datetime
try:
    boards = open(str(datetime.date.today()) + ".txt")
except OSError:
    print("There are no boards for today.")
judge(boards.name)
`;
  expect(mark({ 'a.py': program }).marks()).toMatchObject([needsLook(/No way was found/)]);
});
