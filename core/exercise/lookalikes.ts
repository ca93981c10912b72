/** Finds characters that a student cannot spot: invisible ones, and those that only look like the right letter. */

/** For each letter of a result, the Cyrillic and Greek letters and the signs that are drawn alike. */
const LOOKALIKES: Record<string, string> = {
  X: '\u0425\u03a7\u00d7\u2715\u2716\u2717',
  x: '\u0445\u03c7',
  O: '\u041e\u039f\u25cb\u25ef\u3007',
  o: '\u043e\u03bf',
  a: '\u0430',
  i: '\u0456\u0131',
  s: '\u0455',
};
const ZERO_FOR_O = /(?<![\d.])0(?= ?w[io]n)/i;
const INVISIBLE = /[\p{Cf}\p{Cc}]/u;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these colour a terminal's text
const COLOUR_CODES = /\x1b\[[\d;]*m/g;

function plainFormOf(character: string): string {
  if (/\s/.test(character) && character !== '\ufeff') return ' ';
  if (INVISIBLE.test(character)) return '';
  const letter = Object.keys(LOOKALIKES).find((each) => LOOKALIKES[each]?.includes(character));
  return letter ?? character.normalize('NFKC');
}

export function withoutLookalikes(text: string): string {
  return text
    .replace(COLOUR_CODES, '')
    .replace(/[^ -~]/gu, plainFormOf)
    .replace(ZERO_FOR_O, 'O');
}

/** Such as `the digit zero in place of the letter O`. Null if the text has no such character. */
export function describeLookalike(text: string): string | null {
  if (ZERO_FOR_O.test(text)) return 'the digit zero in place of the letter O';
  if (text.match(COLOUR_CODES)) return "a terminal's colour codes";
  const character = [...text].find((each) => plainFormOf(each) !== each);
  if (!character) return null;
  if (character === '\t') return 'a tab';
  const code = `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
  const plain = plainFormOf(character);
  if (plain === '') return `an invisible ${character === '\0' ? 'null character' : 'character'} (${code})`;
  if (plain === ' ')
    return `${character === '\u00a0' ? 'a no-break' : 'a special'} space (${code}) in place of a plain one`;
  const script = ['Cyrillic', 'Greek'].find((name) => new RegExp(`\\p{Script=${name}}`, 'u').test(character));
  return `a ${script ? `${script} letter` : 'character'} (${code}) that only looks like the letter ${plain}`;
}
