/**
 * The languages that hand-ins may be written in. To add one, implement `Language` and add it to `LANGUAGES`. Check also
 * that the patterns of `mayRead`, in `language.ts`, match the calls by which it reads input.
 */
import { extname } from 'node:path';
import { C, CPP } from './c.ts';
import { JAVA } from './java.ts';
import type { Language } from './language.ts';
import { JAVASCRIPT, PYTHON } from './scripts.ts';

export const LANGUAGES: Language[] = [C, CPP, JAVA, PYTHON, JAVASCRIPT];

export const isWrittenIn = ({ extensions }: Language, path: string): boolean =>
  extensions.includes(extname(path).toLowerCase());
export const isSource = (path: string): boolean => LANGUAGES.some((language) => isWrittenIn(language, path));

/** Languages that `mark` can name in a message. It runs them only with `--build` and `--run`. */
const OTHER_LANGUAGES: Record<string, string> = {
  '.cs': 'C#',
  '.vb': 'Visual Basic',
  '.fs': 'F#',
  '.rs': 'Rust',
  '.go': 'Go',
  '.kt': 'Kotlin',
  '.swift': 'Swift',
  '.ts': 'TypeScript',
  '.rb': 'Ruby',
  '.php': 'PHP',
  '.pl': 'Perl',
  '.lua': 'Lua',
  '.hs': 'Haskell',
  '.scala': 'Scala',
  '.dart': 'Dart',
  '.pas': 'Pascal',
  '.r': 'R',
  '.m': 'MATLAB or Objective-C',
  '.ipynb': 'notebook form',
};

/** A language that has been added to `LANGUAGES` no longer counts as another language. */
export function otherLanguageOf(path: string): string | undefined {
  return isSource(path) ? undefined : OTHER_LANGUAGES[extname(path).toLowerCase()];
}
