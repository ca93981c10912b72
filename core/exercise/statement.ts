/** The exercise as students read it. The site shows these blocks, and a kit has them as Markdown. */
import { DEFAULT_PENALTY, DEFAULT_SECONDS } from './defaults.ts';
import { EXAMPLE, type KitTest } from './kit.ts';

/** Plain text, or text that is shown as code. */
export type Span = string | { code: string };

export type Block =
  | { kind: 'heading'; text: string }
  | { kind: 'paragraph'; spans: Span[] }
  | { kind: 'list'; isNumbered: boolean; items: Span[][] }
  | { kind: 'example'; test: KitTest };

export interface ProblemStatement {
  title: string;
  blocks: Block[];
}

interface Variant {
  /** Adds the rules that the tests of `--extra` depend on. */
  isExtra?: boolean;
  /** For Kattis, which gives a program standard input, reads its standard output, and has its own rules for marks. */
  isKattis?: boolean;
}

/** Splits text at backticks. As in Markdown, the parts between them are code. */
const spansOf = (text: string): Span[] =>
  text
    .split('`')
    .map((part, at) => (at % 2 === 0 ? part : { code: part }))
    .filter((span) => span !== '');
const heading = (text: string): Block => ({ kind: 'heading', text });
const paragraph = (...sentences: string[]): Block => ({ kind: 'paragraph', spans: spansOf(sentences.join(' ')) });
const list = (items: string[], isNumbered = false): Block => ({ kind: 'list', isNumbered, items: items.map(spansOf) });

const BOARDS = [
  paragraph(
    'A board is three lines of three marks, each `X` or `O`. One blank line stands between two boards.',
    'A line with `q` in place of that blank line ends the input: ignore whatever follows it.',
  ),
  paragraph('There can be hundreds of boards. They need not come from real games, so do not count the marks.'),
];

const WAYS_OF_INPUT = paragraph(
  'Your program may open a file with a name of your choice in the current folder, take the name as its first argument,',
  'or ask for the name. It may also read the boards from standard input.',
);

const WINNING = [
  paragraph(
    'A player wins with three of their marks in a line.',
    'If there are several such lines, the first in this order decides:',
  ),
  list(
    [
      'the rows, from the top;',
      'the columns, from the left;',
      'the major diagonal, from top left to bottom right;',
      'the minor diagonal, from top right to bottom left.',
    ],
    true,
  ),
  paragraph('A board with no such line is a draw.'),
];

const EXTRA_INPUT_RULES = [
  'A cell may be empty, which is written `.`. Three empty cells are not a line.',
  'The input may end without `q`, with or without a blank line after its last board.',
];
const EXTRA_OUTPUT_RULE = 'There may be a `results.txt` already. Replace it.';

const HANDING_IN = [
  heading('What to hand in'),
  paragraph(
    'Hand in the source code of one program in C, C++, Java, Python or JavaScript: a file, several files, or a zip of',
    "your project. Use only the language's standard library, and no windows or dialog boxes.",
  ),
  heading('How it is scored'),
  list([
    'Your program is run on the samples and on secret tests. Each test in which every winner is right scores one point.',
    `A test may take ${DEFAULT_SECONDS} seconds of processor time.`,
    `Slips of form cost ${DEFAULT_PENALTY} point in all: other words or spacing, results on the screen or in another file, or an error after the last result.`,
    'A program that does not compile scores nothing. One that cannot be run automatically goes to your teacher.',
  ]),
];

export function makeStatement({ isExtra = false, isKattis = false }: Variant = {}): ProblemStatement {
  const [source, target] = isKattis ? ['standard input', 'standard output'] : ['a file', '`results.txt`'];
  const extraRules = isKattis ? EXTRA_INPUT_RULES : [...EXTRA_INPUT_RULES, EXTRA_OUTPUT_RULE];
  const blocks: Block[] = [
    paragraph(
      `Write a program that reads tic-tac-toe boards from ${source}, and writes who has won each of them to ${target}.`,
    ),
    heading('Input'),
    ...BOARDS,
    ...(isKattis ? [] : [WAYS_OF_INPUT]),
    heading('Output'),
    paragraph(
      isKattis ? 'Print' : 'Write `results.txt` in the current folder, with',
      'one line for each board and nothing else: `X wins`, `O wins` or `Draw`.',
    ),
    ...WINNING,
    ...(isExtra ? [heading('Also'), list(extraRules)] : []),
  ];
  // Kattis adds the samples to a statement itself.
  if (!isKattis) blocks.push(heading('Example'), { kind: 'example', test: EXAMPLE }, ...HANDING_IN);
  return { title: 'Who has won?', blocks };
}

const spansAsMarkdown = (spans: Span[]): string =>
  spans.map((span) => (typeof span === 'string' ? span : `\`${span.code}\``)).join('');
const fenced = (text: string): string => `\`\`\`\n${text}\`\`\``;

function blockAsMarkdown(block: Block): string {
  switch (block.kind) {
    case 'heading':
      return `## ${block.text}`;
    case 'paragraph':
      return spansAsMarkdown(block.spans);
    case 'list':
      return block.items
        .map((item, at) => `${block.isNumbered ? `${at + 1}.` : '-'} ${spansAsMarkdown(item)}`)
        .join('\n');
    case 'example':
      return [
        fenced(block.test.input),
        'gives',
        fenced(block.test.answer),
        'Each sample `NAME.in` comes with its right results in `NAME.ans`.',
      ].join('\n\n');
  }
}

export function blocksAsMarkdown(blocks: Block[]): string {
  return `${blocks.map(blockAsMarkdown).join('\n\n')}\n`;
}

export function statementAsMarkdown({ title, blocks }: ProblemStatement): string {
  return `# ${title}\n\n${blocksAsMarkdown(blocks)}`;
}
