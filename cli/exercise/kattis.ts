/** A kit as a problem package for Kattis, in its format 2023-07-draft. */
import { randomUUID } from 'node:crypto';
import { basename, resolve } from 'node:path';
import { blocksAsMarkdown, makeStatement } from '../../core/exercise/statement.ts';
import { decodeText } from '../../core/text/decode.ts';
import { quoted } from '../../core/words.ts';
import { EXIT, Failure } from '../failure.ts';
import { isExtra, type TestCase } from './kit-folder.ts';

/** Kattis takes exit code 42 for a valid input, and 43 for one that is not. */
function makeValidator(hasExtraTests: boolean): string {
  const cell = hasExtraTests ? '[XO.]' : '[XO]';
  const ending = hasExtraTests ? String.raw`(q\n[ -~\n]*|\n?)` : String.raw`q\n[ -~\n]*`;
  return String.raw`#!/usr/bin/env python3
import re
import sys

BOARD = rb"(?:${cell}{3}\n){3}"
FILE = BOARD + rb"(?:\n" + BOARD + rb")*" + rb"${ending}"
sys.exit(42 if re.fullmatch(FILE, sys.stdin.buffer.read()) else 43)
`;
}

const SOLUTION = `#!/usr/bin/env python3
import sys


def result(cells):
    for line in cells[:3], cells[3:6], cells[6:], cells[::3], cells[1::3], cells[2::3], cells[::4], cells[2:7:2]:
        if line in ("XXX", "OOO"):
            return line[0] + " wins"
    return "Draw"


marks = "".join(sys.stdin.read().partition("q")[0].split())
for start in range(0, len(marks), 9):
    print(result(marks[start:start + 9]))
`;

/** Kattis takes the problem's short name from its folder. */
export function refuseBadKattisName(folder: string): void {
  const name = basename(resolve(folder));
  if (/^[a-z0-9]+$/.test(name)) return;
  throw new Failure(
    `Kattis takes only small letters and digits in a package's name, and not ${quoted(name)}. Try "whohaswon".`,
    EXIT.usage,
  );
}

/** Each file's path in the package, and its text. */
export function makeKattisPackage(kit: TestCase[]): Map<string, string> {
  // Programs on Kattis print their results, so a test about an existing results.txt does not apply.
  const tests = kit.filter(({ oldResults }) => oldResults === null);
  const hasExtraTests = tests.some(isExtra);
  const { title, blocks } = makeStatement({ isExtra: hasExtraTests, isKattis: true });
  return new Map([
    ['problem.yaml', `problem_format_version: 2023-07-draft\nname: ${JSON.stringify(title)}\nuuid: ${randomUUID()}\n`],
    ['statement/problem.en.md', blocksAsMarkdown(blocks)],
    ['input_validators/validate.py', makeValidator(hasExtraTests)],
    ['submissions/accepted/winners.py', SOLUTION],
    ...tests.flatMap(({ name, isSample, input, file }): [string, string][] => {
      const safeName = name.replace(/^(samples?|secret)\//, '').replace(/[^\w.-]+/g, '-');
      const stem = `data/${isSample ? 'sample' : 'secret'}/${safeName}`;
      return [
        [`${stem}.in`, decodeText(input)],
        [`${stem}.ans`, file.verdicts.map((verdict) => `${verdict}\n`).join('')],
      ];
    }),
  ]);
}
