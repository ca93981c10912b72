/** Students' programs, and a way to mark them. */
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { gameSuite, jsonLines } from './command.ts';
import { folderWith, scratch } from './scratch.ts';

export const NO_MINOR_DIAGONAL = '012 345 678 036 147 258 048';

/** A solution in JavaScript, right unless one of its parts is replaced. */
export function solution({
  before = '',
  input = "fs.readFileSync('input.txt', 'utf8')",
  lines = `${NO_MINOR_DIAGONAL} 246`,
  output = "fs.writeFileSync('results.txt', text)",
} = {}) {
  return `const fs = require('fs');
    ${before};
    const boards = ${input}.split('q')[0].trim().split('\\n\\n').map((board) => board.replaceAll('\\n', ''));
    const text = boards.map((board) => {
      const found = '${lines}'.split(' ').map((line) => [...line].map((at) => board[at]).join('')).find((marks) => /XXX|OOO/.test(marks));
      return found ? found[0] + ' wins\\n' : 'Draw\\n';
    }).join('');
    ${output};`;
}

/** Hand-ins that are right until they write their results. */
export const writing = (text, name = 'results.txt') => ({
  'a.js': solution({ output: `fs.writeFileSync('${name}', ${text})` }),
});
export const ending = (output) => ({ 'a.js': solution({ output }) });

/** A right `judge(name, results)` in each language, for a test to put a program round. */
export const JUDGE = {
  python: `
def judge(name, results="results.txt"):
    marks = "".join(open(name).read().partition("q")[0].split())
    with open(results, "w") as out:
        for at in range(0, len(marks), 9):
            c = marks[at:at + 9]
            won = [line for line in (c[:3], c[3:6], c[6:], c[::3], c[1::3], c[2::3], c[::4], c[2:7:2]) if line in ("XXX", "OOO")]
            out.write(won[0][0] + " wins\\n" if won else "Draw\\n")
`,
  c: `
#include <stdio.h>
static void judge(const char *name, const char *results) {
  FILE *in = fopen(name, "r"), *out = fopen(results, "w");
  char c[12];
  while (fscanf(in, "%3s", c) == 1 && c[0] != 'q' && fscanf(in, "%3s %3s", c + 3, c + 6) == 2) {
    const char *line = "012345678036147258048246";
    while (*line && !(c[line[0] - 48] == c[line[1] - 48] && c[line[1] - 48] == c[line[2] - 48])) line += 3;
    if (*line) fprintf(out, "%c wins\\n", c[line[0] - 48]); else fprintf(out, "Draw\\n");
  }
  fclose(out);
}
`,
  java: `
  static void judge(String name) throws Exception {
    try (var in = new java.util.Scanner(new java.io.File(name)); var out = new java.io.PrintWriter("results.txt")) {
      while (!in.hasNext("q")) {
        String c = in.next() + in.next() + in.next(), result = "Draw";
        for (String l : "246 048 258 147 036 678 345 012".split(" "))
          if (c.charAt(l.charAt(0) - 48) == c.charAt(l.charAt(1) - 48) && c.charAt(l.charAt(1) - 48) == c.charAt(l.charAt(2) - 48))
            result = c.charAt(l.charAt(0) - 48) + " wins";
        out.println(result);
      }
    }
  }
`,
};

/** Two tests take far less time than a whole kit. The second has a win on the minor diagonal. */
export const SMALL_KIT = {
  'kit/sample/a.in': 'XXX\nOOX\nOXO\n\nXOX\nXOO\nOXX\nq\n',
  'kit/secret/b.in': 'OOX\nOXX\nXXO\n\nOXX\nOXO\nOOX\nq\n',
};

export const zipOf = (files) =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([path, text]) => [path, Array.isArray(text) ? text : Buffer.from(text)]),
    ),
  );

/** Marks each top-level entry of `files` with the small kit. */
export function mark(files, args, options) {
  const folder = folderWith({ ...SMALL_KIT, ...files });
  const names = [...new Set(Object.keys(files).map((path) => path.split('/')[0]))].filter((name) => name !== 'kit');
  const result = gameSuite(['mark', '--tests', 'kit', ...(args ?? ['--json']), '--', ...names], {
    cwd: folder.cwd,
    ...options,
  });
  return { ...folder, ...result, marks: () => jsonLines(result.stdout) };
}

/** A test for each row of `[title, files, expected]`. One run of the command marks them all. */
export function testHandIns(rows, { args = [], tool, moreTests } = {}) {
  let marks = null;
  const files = rows.flatMap(([, each], at) => Object.entries(each).map(([path, text]) => [`s${at}/${path}`, text]));
  for (const [at, [title, , expected]] of rows.entries()) {
    (tool ? withTool(tool) : test)(title, () => {
      marks ??= mark({ ...Object.fromEntries(files), ...moreTests }, ['--json', ...args]).marks();
      expect(marks[at], marks[at]?.cause).toMatchObject(expected);
    });
  }
}

/** CI has every compiler, so there a missing one fails the test. */
export const withTool = (tool) =>
  test.runIf(process.env.CI || !execaSync(tool, ['--version'], { reject: false }).failed);

/** A `PATH` with the system's programs but for these. */
export function pathWithout(...names) {
  const folder = scratch();
  for (const name of readdirSync('/usr/bin').filter((each) => !names.includes(each)))
    symlinkSync(join('/usr/bin', name), join(folder, name));
  return folder;
}

export const RIGHT = { verdict: 'right', score: 2, cause: null };
export const failing = (verdict, cause) => ({ verdict, cause: expect.stringMatching(cause) });
export const slip = (cause) => ({ ...failing('format', cause), score: 1, penalty: 1 });
export const needsLook = (cause) => ({ ...failing(null, cause), score: null });
/** It needs a look, or gets full marks if this machine's version can run it. */
export const NOT_FAILED = { score: expect.toBeOneOf([null, 2]) };
