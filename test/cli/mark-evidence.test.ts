/** Cases in which a student could be scored for something that is not their program's doing. */
import { describe, expect, test } from 'vitest';
import { findHandIns } from '../../cli/mark/hand-ins/find.ts';
import { failing, JUDGE, NOT_FAILED, needsLook, solution, testHandIns } from '../support/hand-ins.ts';
import { folderWith } from '../support/scratch.ts';

test("in a class's folder, names that look like those of one student on Canvas are separate hand-ins", async () => {
  const { cwd } = folderWith({ 'lab_3_71_ann.py': 'pass', 'lab_3_72_bo.py': 'pass' });
  const { handIns } = await findHandIns([cwd], true);
  expect(handIns.map(({ name }) => name)).toEqual(['lab_3_71_ann.py', 'lab_3_72_bo.py']);
});

/** The name of its file changes every day, so the marker cannot give it the boards. */
const python = (body) => ({ 'a.py': `import datetime, os\nname = str(datetime.date.today()) + ".txt"\n${body}\n` });
const NO_WAY = needsLook(/No way was found/);

describe('a crash of a program that never got the boards', () => {
  testHandIns(
    [
      ['after except', python('try: file = open(name)\nexcept OSError: pass\nfile.read()'), NO_WAY],
      ['after a check for the file', python('if os.path.exists(name): file = open(name)\nfile.read()'), NO_WAY],
      [
        'after a message, which is no word for a draw',
        python('if os.path.exists(name):\n  with open(name) as file: pass\nelse: print("File not found")\nfile.read()'),
        NO_WAY,
      ],
      [
        'in the code for a missing file',
        python('if not os.path.exists(name):\n  print("No file")\n  sys.exit()\nopen(name)'),
        NO_WAY,
      ],
      [
        'from dividing by no boards',
        python('print(1 / len(open(name).read() if os.path.exists(name) else ""))'),
        NO_WAY,
      ],
      ['from a misspelt name', python('opne(name).read()'), failing('crash', /NameError/)],
      [
        "from a module's syntax error",
        { ...python('import rules\nopen(name)'), 'rules.py': 'def judge(:' },
        { score: 0 },
      ],
    ],
    { tool: 'python3' },
  );
});

describe('a program for another version of Python', () => {
  /** The line is in a module that loads only once the boards are open. */
  const using = (line) => ({
    'main.py': `${JUDGE.python}\nopen("in.txt").read()\nimport helper\njudge("in.txt")\n`,
    'helper.py': `${line}\n`,
  });
  testHandIns(
    [
      ['with the same quotes inside an f-string', using('print(f"{dict(x=1)["x"]}")'), NOT_FAILED],
      ['with an escape inside an f-string', using('print(f"{"\\n".join("ab")}")'), NOT_FAILED],
      ['with a type statement', using('type Board = list[str]'), NOT_FAILED],
      ['with a type parameter', using('def first[T](items: list[T]): pass'), NOT_FAILED],
      ['with a new function', using('import itertools\nitertools.batched("abc", 3)'), NOT_FAILED],
      ['that imports a new function', using('from itertools import batched'), NOT_FAILED],
      [
        'that catches the error, and leaves its results empty',
        {
          'a.py': `import itertools${JUDGE.python}
try:
    open("in.txt").read(), open("results.txt", "w"), itertools.batched("abc", 3)
    judge("in.txt")
except Exception as error:
    print("Sorry:", error)
`,
        },
        NOT_FAILED,
      ],
      ['with a print statement', using('print "done"'), needsLook(/Python 2/)],
      ['with a function of Python 2', using('xrange(3)'), needsLook(/Python 2/)],
      ['but not one with a slip in an f-string', using('print(f"{1}"'), { score: 0 }],
    ],
    { tool: 'python3' },
  );
});

describe('a program for a newer Node', () => {
  const SAVE = "Object.groupBy(boards, String); fs.writeFileSync('results.txt', text)";
  testHandIns([
    ['that crashes', { 'a.js': solution({ output: SAVE }) }, NOT_FAILED],
    [
      'that catches the error',
      { 'a.js': solution({ output: `try { ${SAVE} } catch (error) { console.log(error.message); process.exit(1) }` }) },
      NOT_FAILED,
    ],
  ]);
});
