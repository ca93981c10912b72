import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { describeReading } from '../../core/judge/summary.ts';
import { MAX_LINE_BYTES } from '../../core/limits.ts';
import { read } from '../support/boards.ts';

/** A slash stands for a line end. */
const file = (text) => text.replaceAll('/', '\n');

describe('accepted', () => {
  test.each([
    ['no blank lines', 'XXX/OO./.../OOO/XX./X..', 'XXXOO.... OOOXX.X..'],
    ['many blank lines, some with spaces', '//XXX/OO./.../ /   /    //OOO/XX./X..//   /   /', 'XXXOO.... OOOXX.X..'],
    ['the line ends of a CSV file that Python wrote on Windows', 'X,X,X\r\r/O,O,\r\r/,,\r\r/', 'XXXOO....'],
    ['uneven indents', 'XXX/ OO./  ...', 'XXXOO....'],
    ['spaces for empty cells, indented', '  X O/     /    X', 'X.O.....X'],
    ['spaces between cells and for empty ones', 'X   O/  X  /O   X', 'X.O.X.O.X'],
    [
      'spaces for empty cells on one line',
      'X        /XXXOO    /X   O    /         ',
      'X........ XXXOO.... X...O.... .........',
    ],
    ['a bare --- as a row', '---/XXX/OO-', '...XXXOO.'],
    ['nine dashes among one-line boards', '---------/XXXOO----/---------', '......... XXXOO.... .........'],
    ['a title underlined with nine dashes', 'My boards/---------/XXXOO....', 'XXXOO....'],
    [
      'box-drawing characters',
      '┌───┬───┬───┐/│ X │   │ O │/├───┼───┼───┤/│   │ X │   │/├───┼───┼───┤/│ O │   │ X │/└───┴───┴───┘',
      'X.O.X.O.X',
    ],
    ['a Markdown table', '| X | O | X |/|---|:-:|---|/|   | X |   |/| O |   | O |', 'XOX.X.O.O'],
    [
      'a box with bars at the ends of its lines',
      '| X | O | X |/|---+---+---|/|   | X |   |/|---+---+---|/| O |   | O |',
      'XOX.X.O.O',
    ],
    ['a Markdown fence', '```/XXX/OO./.../```', 'XXXOO....'],
    ['full-width letters', 'ＸＸＸ/ＯＯ．/．．．', 'XXXOO....'],
    ["a spreadsheet's title, header and empty rows", 'sep=,/Week 3,,/,,/A,B,C/X,X,X/O,O,/,,/,,/,,', 'XXXOO....'],
    ['an empty spreadsheet row under the title', 'Week 3,,/,,/X,X,X/O,O,/X,,/,,/O,,/O,X,/O,X,', 'XXXOO.X.. O..OX.OX.'],
    ['two empty spreadsheet rows between boards', 'X,X,X/O,O,/X,,/,,/,,/O,,/O,X,/O,X,', 'XXXOO.X.. O..OX.OX.'],
    ['an empty top row in a file without blank lines', ',,/X,X,X/O,O,/O,,/O,X,/O,X,', '...XXXOO. O..OX.OX.'],
    ['a table that starts in column B', ',X,X,X/,O,O,/,,,', 'XXXOO....'],
    ['rows in one spreadsheet column', 'XXX,,/OO.,,/...,,', 'XXXOO....'],
    [
      'a header over one-line boards',
      'TL,TM,TR,ML,MM,MR,BL,BM,BR,class/x,x,x,o,o,b,b,b,b,"yes, X"/,,,,,,,,,',
      'XXXOO....',
    ],
    [
      'an empty spreadsheet row among labelled boards',
      'Games,,,,,,,,,/,,,,,,,,,/x,x,x,o,o,x,o,x,o,won/,,,,,,,,,new/,,,,,,,,,',
      'XXXOOXOXO .........',
    ],
    ["a word processor's ellipsis", 'XXX/OO./…', 'XXXOO....'],
    [
      'headings underlined among one-line boards',
      '# Boards/---------/XXXOO..../Round two/---------/OOOXX.X..',
      'XXXOO.... OOOXX.X..',
    ],
    ['a count of three digits', `100/${'XXX/OO./...//'.repeat(100)}`, 'XXXOO.... '.repeat(100).trim()],
    [
      'files that were joined, each with its count',
      '2/XXXOO..../OOOXX.X../1/XOXXOOOXX',
      'XXXOO.... OOOXX.X.. XOXXOOOXX',
    ],
    ['boards that are numbered from 7', '7/XXXOO..../8/OOOXX.X..', 'XXXOO.... OOOXX.X..'],
    ['a count, and numbered boards', '2/1/XXXOO..../2/OOOXX.X..', 'XXXOO.... OOOXX.X..'],
    ['a closing -1', '1/XXX/OO./...//2/OOO/XX./X../-1', 'XXXOO.... OOOXX.X..'],
    ['a heading among numbered titles', 'Game 1/XXXOO..../Week 2/Game 2/OOOXX.X..', 'XXXOO.... OOOXX.X..'],
    ['titles under their boards', 'XXXOO..../Game 1/OOOXX.X../Game 2', 'XXXOO.... OOOXX.X..'],
    [
      'three lines of title on every board',
      'Game 1/Ann/Monday/XXXOO..../Game 2/Lee/Friday/OOOXX.X..',
      'XXXOO.... OOOXX.X..',
    ],
    ['a long text on top', `${'The rules are as usual./'.repeat(300)}X,X,X/O,O,/,,`, 'XXXOO....'],
    ['one comment of nearly 64 KiB', `#${' note'.repeat(13_000)}/X,X,X/O,O,/,,`, 'XXXOO....'],
    [
      'a space for empty that first appears far down',
      `${'XOX/XOO/OXX//'.repeat(99)}   /XXX/O O`,
      `${'XOXXOOOXX '.repeat(99)}...XXXO.O`,
    ],
    ['a line of spaces between the boards of a sheet', 'X,X,X/O,O,/,,/  /,,/O,O,O/X,X,', 'XXXOO.... ...OOOXX.'],
    ['a short sheet of unfinished games', 'X,,/,,/,,/,,/X,,/,O,/,,/,,/X,,/,O,/,,X', 'X........ X...O.... X...O...X'],
    ['one extra empty row', 'X,X,X/O,O,/X,,/,,/O,,/O,X,/O,,X/,,/,,/X,O,/O,X,/,,X', 'XXXOO.X.. O..OX.O.X XO.OX...X'],
    [
      'irregular gaps',
      'X,X,X/O,O,/X,,/,,/,,/,,/O,,/O,X,/O,X,/,,/X,O,/,,/,,X/,,/,,/O,O,O/X,,/,X,',
      'XXXOO.X.. O..OX.OX. XO......X OOOX...X.',
    ],
    ['ragged commas', 'X,X,X,/O,O,,,/,,/,,,,,/O,,/O,X,,/O,X,', 'XXXOO.... O..OX.OX.'],
    ['one row with a comma too many', 'X,O,X,/O,X,/,,X', 'XOXOX...X'],
    ['six empty columns after the cells', 'X,X,X,,,,,,/O,O,,,,,,,/X,,,,,,,,', 'XXXOO.X..'],
    ['a line break in a label', 'X,X,X,O,O,,,,,"first/game"/O,O,O,X,X,,X,,,second', 'XXXOO.... OOOXX.X..'],
    ['a million empty rows at the end', `X,X,X/O,O,/X,,${'/,,'.repeat(1e6)}`, 'XXXOO.X..'],
    [
      'dashes for empty, and between boards',
      'XO-/XO-/X--/---/OX-/OX-/O-X/---/XXX/OO-/O--/---',
      'XO.XO.X.. OX.OX.O.X XXXOO.O..',
    ],
    ['a board that is commented out', '# OOO/# XX./# X../XXX/OO./...', 'XXXOO....'],
    ['rows with remarks', 'XXX the first row/OO. the second/... the third', 'XXXOO....'],
    ['empty rows at the end of a sheet', `X,X,X/O,O,/,,/,,/O,O,O/X,X,/X,,${'/,,'.repeat(20)}`, 'XXXOO.... OOOXX.X..'],
    ['a footer among those rows', `X,X,X/O,O,/X,,${'/,,'.repeat(9)}/Total,,${'/,,'.repeat(9)}//`, 'XXXOO.X..'],
    ['three empty rows between boards', 'X,X,X/O,O,/X,,/,,/,,/,,/O,,/O,X,/O,X,', 'XXXOO.X.. O..OX.OX.'],
    ['an empty board in a sheet', 'X,X,X/O,O,/X,,/,,/,,/,,/,,/,,/O,,/O,X,/O,X,', 'XXXOO.X.. ......... O..OX.OX.'],
    [
      'empty boards under titles, also last',
      '# Game 1/X,X,X/O,O,/,,/# Game 2/,,/,,/,,/# Game 3/O,O,O/X,X,/X,,/# Game 4/,,/,,/,,',
      'XXXOO.... ......... OOOXX.X.. .........',
    ],
    [
      'any empty rows between boards with dots',
      'X,X,X/O,O,./.,.,./,,/,,/,,/,,/,,/O,O,O/X,X,./X,.,.',
      'XXXOO.... OOOXX.X..',
    ],
    ['one-line boards from column B', ',X,X,X,O,O,,,,/,O,X,,O,X,,O,,X', 'XXXOO.... OX.OX.O.X'],
    ['a margin and a label', ',X,X,X,O,O,,,,,positive/,X,O,X,X,O,O,O,X,X,negative', 'XXXOO.... XOXXOOOXX'],
    ['an id in front', 'id,1,2,3,4,5,6,7,8,9/0,x,x,x,o,o,b,b,b,b/1,x,x,b,o,o,o,x,b,b', 'XXXOO.... XX.OOOX..'],
    ['a name in front', 'Ann,XXXOO..../Bo,OOOXX.X../Xiao,.........', 'XXXOO.... OOOXX.X.. .........'],
    ['a number in front, and a remark behind', '1. XXXOO.... X wins/2. XOXXOOOXX Draw', 'XXXOO.... XOXXOOOXX'],
    ['a name beside each board of a sheet', 'X,X,X,Game 1/O,O,,/,,,/,,,/O,,,Game 2/O,X,,/O,X,,', 'XXXOO.... O..OX.OX.'],
    ['a sheet with row numbers', '1,X,X,X/2,O,O,/3,,,/4,,,/5,O,,/6,O,X,/7,O,X,', 'XXXOO.... O..OX.OX.'],
    ['an empty first board in a sheet', 'Game 1/,,/,,/,,/,,/Game 2/O,,/,,/,X,', '......... O......X.'],
    [
      'titles in the column of the ids',
      'My games,,,,,,,,,/1,X,X,X,O,O,,,,/2,,,,,,,,,/Total,,,,,,,,,/q,,,,,,,,,',
      'XXXOO.... .........',
    ],
    ['three labelled openings', 'X,,,,,,,,,Draw/X,O,,,,,,,,Draw/X,O,X,,,,,,,Draw', 'X........ XO....... XOX......'],
    ['--- between boards', 'XOX/OXO/OXX/---/OXX/OX./O../---/XO./XO./X../---', 'XOXOXOOXX OXXOX.O.. XO.XO.X..'],
    ['--- round boards', '---/XOX/OXO/OXX/---/OXX/OX./O../---', 'XOXOXOOXX OXXOX.O..'],
    ['a stray space', 'XXX/OO./...//OOO/X X./X..', 'XXXOO.... OOOXX.X..'],
    ['named rows and columns', '  1 2 3/a X X X/b O O ./c . . .', 'XXXOO....'],
    ['a table from pandas', ',0,1,2,3,4,5,6,7,8/0,X,X,X,O,O,,,,', 'XXXOO....'],
    ['a remark far down', `${'XXXOO..../'.repeat(200)}OOOXX.X.. check this`, `${'XXXOO.... '.repeat(200)}OOOXX.X..`],
    ['ARFF', '% games/@relation r/@attribute c1 {x,o,b}/@data/x,x,x,o,o,b,b,b,b,yes', 'XXXOO....'],
    ['a sentence on top', 'One side is "X", and the other is "O". X starts.//XXX/OO./...', 'XXXOO....'],
    ['a long comment on top', `${'# a remark/'.repeat(700)}X,X,X/O,O,/,,`, 'XXXOO....'],
    ['numbers in the empty cells of a grid', ' X | X | X/---+---+---/ O | O | 6/---+---+---/ 7 | 8 | 9', 'XXXOO....'],
    [
      'a Markdown table with numbered columns',
      '| 1 | 2 | 3 |/|---|---|---|/| X | X | X |/| O | O |   |/|   |   |   |',
      'XXXOO....',
    ],
    ['a grid ruled with dashes', 'X|X|X/-|-|-/O|O|./-|-|-/.|.|.', 'XXXOO....'],
    [
      'files in different layouts, joined',
      'XXX/OO./...//O,O,O/X,X,/X,,//# Week 2/XOXXOOOXX',
      'XXXOO.... OOOXX.X.. XOXXOOOXX',
    ],
    ['two files joined, each with a byte order mark', '\ufeffXXX/OO./.../\ufeffOOO/XX./X..\x1a', 'XXXOO.... OOOXX.X..'],
  ])('%s', (_, text, boards) => expect(read(file(text))).toMatchObject({ boards: boards.split(' ') }));

  test.each([
    'X vs O',
    'Tie',
    'Win',
    '1st',
    'Box',
    'Mississippi',
    'Game 3: X - O',
    '-----Round 2-----',
    'Room 12, table 4',
    'A,B,C',
    'Game 10:',
    '--- Round 2 ---',
    'No. 10',
    '1.',
    '10.',
    '100',
    '07',
    'T10',
    'Barbara (X) vs Lee (O)',
    '***',
    'B)',
    'Box 1',
    'Too many boards',
    '=======',
    '2026-01-05',
    'Übung 1',
    '第一局の盤面',
  ])('the title "%s" is skipped and counted', (title) =>
    expect(read(file(`XXX/OO./...//${title}/OOO/XX./X..`))).toMatchObject({ skipped: 1, lines: [1, 6] }),
  );

  test('a title that is not UTF-8', () => {
    expect(read(Buffer.from(file('Übung 1/XXX/OO./...'), 'latin1')).boards).toEqual(['XXXOO....']);
  });

  test('the summary says how the file was read', () => {
    const text = file('Week 3/id,a,b,c,d,e,f,g,h,i/1,x,x,x,o,o,,,,/q/2,x,x,x,o,o,,,,');
    expect(describeReading(read(text))).toBe(
      'read as one board a line, cells between commas from column 2, blank for empty; skipped lines 1, 2; ' +
        'stopped by line 4, so any boards after it were not judged',
    );
    expect(describeReading(read(file('XXX/OO./.../q/Bye')))).toBe('read as three rows a board');
  });

  test.each(['q', 'Q', ' quit', 'END', 'q,,', '"q"'])('nothing after "%s" is read', (stop) => {
    expect(read(file(`XXX/OO./.../${stop}/\0${'X'.repeat(2 * MAX_LINE_BYTES)}`)).boards).toEqual(['XXXOO....']);
  });
});

describe('refused', () => {
  test.each([
    ['a zero for O', 'XXX/O0./...', /^line 2: the digit zero .*"O0\."/],
    ['a board of zeros', '000/000/000', /^line 1: these three lines could be a board/],
    ['a Cyrillic letter', 'ХХХ/OO./...', /^line 1: "Х" only looks like/],
    ['a short row', 'XXX/OO/...', /^line 2: a short row/],
    ['a short row between separators', 'X,X,X/O,O/,,', /^line 2: a short row/],
    ['a short row between spaces', 'X X X/O O/. . .', /^line 2: a short row/],
    ['a long row', 'XXX/OO../...', /^line 2: a long row/],
    ['four dashes', 'XXX/----/OO-/---', /^line 2: a long row/],
    ['a missing row', 'XXX/OO.//OOO/XX./X..', /^line 1: a cut-off board/],
    ['a doubled row under a row of spaces', '   /XXX/XXX/OO //XO /OX /O X', /^line 2: .*missing or doubled/],
    ['a board cut off by q', 'XXX/OO./q', /^line 1: a cut-off board/],
    ['a title inside a board', 'XXX/Game 2:/OO./...', /^line 1: a cut-off board/],
    ['rows of different layouts', 'XXX/O,O,./...', /^line 2: .*not laid out like/],
    [
      'a whole board of other characters, on top',
      'ccn/nce/eec//XXX/OO./...',
      /^line 1: these three lines could be a board.*titles, start each with #/,
    ],
    ['# for empty cells', '#XO/#X#/#XO//XXX/OO./...', /^line 1: "#" is not a mark/],
    ['eight cells on a line', 'XXXOO..../XXXOO...', /^line 2: 8 cells/],
    [
      'a mistyped board with a long label',
      'x,x,x,o,o,b,b,b,b,fine/x,x,x,0,o,b,b,b,b,a label that is longer than the board',
      /^line 2: the digit zero/,
    ],
    ['a board after a label', 'XXXOO..../The second game of the day: OOOXX.X..', /^line 2: /],
    ['three boards side by side', 'XXX OOO XOX/OO. XX. OXO/... X.. XOX', /^line 1: .*one board or row on a line/],
    [
      'a drawn board with padding',
      `${'   |   |   / X | O | X /___|___|___/'.repeat(2)}   |   |   / O | X | O /   |   |   `,
      /cut-off/,
    ],
    ['a comment inside a board', 'XXX/# OOO/OO./...', /^line 1: a cut-off board/],
    ['titles that cut boards', '# Game 1/XO./OX./# Game 2/..X/XO./# Game 3/XO./X..', /^line 2: a cut-off board/],
    ['a wrong letter in a sheet', 'X,X,X/O,O,/,,/,,/X,P,/X,O,/X,,', /^line 5: "P" is not a mark[^\n]*$/],
    [
      'a row lost from a sheet',
      'X,X,X/O,O,/X,,/,,/O,O,O/X,X,/,,/X,X,X/O,O,/X,,/,,/O,,/O,X,/O,X,/,,',
      /^line 5: .*out of step/,
    ],
    ['a doubled comma', 'X,X,X,O,O,.,.,.,./X,,X,X,O,O,.,.,.,.', /^line 2: 10 cells/],
    ['4x4 boards on a line', 'x,o,x,o,o,x,o,x,o,x,x,o,x,x,x,x', /^line 1: 16 cells/],
    ['a further column of marks', 'x,x,x,o,o,b,b,b,b,X', /^line 1: 10 cells.*the winner/],
    ['4x4 boards in rows', 'X,O,X,O/O,X,,/,,,/,X,O,O', /^line 1: marks outside the 3 cells/],
    ['several boards on a line', 'XXXOO....,OOOXX.X..,XOXXOOOXX', /^line 1: 27 cells/],
    ['a letter for empty on some lines', 'xxxooxoxo/oxeoxeeee/eeeeeeeee', /^line 2: "e" is not a mark.*\nline 3: /],
    ['a name stuck to a board', 'OOOXX.X../TheSecondOne:XXXOO....', /^line 2: /],
    ['a board in numbers among others', 'XXX/OO./...//120/212/201', /^line 5: /],
    ...[
      '1,1,1,2,2,0,0,1,2',
      '3// 1  1 0/-1 -1 0/ 1 -1 0',
      '111/220/000',
      'a,b,c,d,e,f,g,h,i,won/1,1,1,2,2,0,0,0,0,yes',
    ].map((text) => [`cells as numbers: ${text}`, text, /^the cells are written as numbers/]),
    ...['Game 2: OOOXX,X..', 'Game 2: OOOXX.', 'Game 2: OOX.X.O.XGame 3: XOOOOXXXX', 'Game 2: #NAME?'].map((line) => [
      `a labelled board with a slip: ${line}`,
      `Game 1: XXXOO..../${line}/Game 3: XOXXOOOXX`,
      /^line 2: /,
    ]),
    ['an id with no board', '1,XXXOO..../2,/3,XOXXOOOXX', /^line 2: /],
    ['a title or an empty board', 'Ann,X,X,X,O,O,,,,/Week 2,,,,,,,,,/Bo,O,O,O,X,X,,X,,', /^line 2: ambiguous/],
    ['a row too many between ---', '.X./XOO/X../---/X.O/OOX/OXX/OXX/---/OXX/OOO/X.X', /^line 8: a cut-off/],
    ['stars for an empty board', 'XXX/OO./...//***/***/***//OOO/XX./X..', /^line 5: /],
    ['a tall grid', Array(3).fill('   |   |/ X | O | X/   |   |').join('/-----------/'), /padding/],
    ['lists', "['X', 'X', 'X']/['O', 'O', '.']/['.', '.', '.']", /^line 1: brackets/],
    ...[
      'Row 1: XOX/Row 2: XOO/Row 3: OXX',
      'cross,nought,none,none,cross,none,none,nought,cross',
      'cross,,,,nought,,,,',
      'X:1,5,9 O:2,3',
      'Crosses 1 5 9, noughts 2 3',
      '###/###/###',
      '---/---/---',
      '   /   /   ',
      '#NAME?',
      'Top row full/Middle has one/Bottom is empty',
    ].map((lines) => [`what could be a board: ${lines}`, `XXX/OO./...//${lines}/OOO/XX./X..`, /^line 5: /]),
    ['a title with no board', 'Game 1/XXXOO..../Game 2//Game 3/OOOXX.X..', /^line 3: this title has no board/],
    ['a first title with no board', 'Game 1//Game 2/XXXOO..../Game 3/OOOXX.X..', /^line 1: this title has no board/],
    ['a last title with no board', 'Game 1/XXXOO..../Game 2/q', /^line 3: this title has no board/],
    ['a name with no board', 'Ann/XXXOO..../Lee/OOOXX.X../Kim/Sam/XXXOO....', /^line 5: this title has no board/],
    ['a count that differs', '3/XXX/OO./...//OOO/XX./X..', /^line 1: the count on top is 3, but the file has 2 boards/],
    ['a very sparse sheet with no gaps', ',,/,,/X,,/,,/,O,/,,/,,/,,/,,X', /ambiguous/],
    ['a blank row under a title, among one-line boards', 'Games,,,,,,,,/,,,,,,,,/X,X,X,O,O,,,,O', /^line 2: ambiguous/],
    ['one sparse board in a margin, or two', ',,/,,/X,,/,,/X,,/,,/,,', /ambiguous/],
    ['a lost row that leaves two blank ones', 'X,O,/O,X,/O,,X//,,/,,//X,O,/O,X,/O,,X//X,X,X/O,O,/O,,', /out of step/],
    ['a doubled row beside a blank one', 'XO_/OX_/O_X//XXX/XXX/OO_/___//XO_/OX_/O_X', /^line 6: .*doubled/],
    ['four empty rows above a sheet', ',,/,,/,,/,,/X,X,X/O,O,/X,,/,,/O,,/O,X,/O,X,', /^line 1: ambiguous/],
    [
      'a doubled row that looks like an extra empty one',
      'X,O,/,X,/O,,X/,,/O,,/O,X,/O,,X/,,/X,X,/X,X,/O,O,O/,,/,,/X,O,/O,X,/,,X',
      /^line 10: /,
    ],
    ['a quote that is never closed', 'X,X,X,O,O,,,,,"first/O,O,O,X,X,,X,,,second', /^line 1: .*never closed/],
    ['JSON', '[/  ["X", "X", "X"],/  ["O", "O", ""],/  ["", "", ""]/]', /^this is JSON/],
    ['a spreadsheet', 'PK\x03\x04\x14\0', /save it as CSV/],
    ['one-line boards that may start in column B', ',X,X,X,O,O,,,,/,O,O,O,X,X,,X,,', /^line 1: ambiguous/],
    ...['x,?,?,?,o,?,?,?,?', 'x,NA,NA,NA,o,NA,NA,NA,NA', 'X***O****', 'X234O6789', 'X,NA,NA/NA,O,NA/NA,NA,X'].map(
      (board) => [`another mark for empty: ${board}`, `XXXOO..../${board}`, /^line 2: .* is not a mark/],
    ),
    ['nine dashes among boards with dots', 'XXXOO..../---------/OOOXX.X..', /^line 2: ambiguous/],
    ['words for empty cells', 'XXXOO..../X None O/None X None/O None X', /^line 2: /],
    [
      'spreadsheet boards side by side',
      'X,X,X,,O,X,,,X,O,X/O,O,,,O,X,,,X,O,O/,,,,O,,X,,O,X,X',
      /^line 1: .*one board or row on a line/,
    ],
    ['two of them, in nine columns', 'X,X,X,,O,O,O,,/O,O,,,X,X,,,/,,,,X,,,,', /^line 1: .*one board or row on a line/],
    ['nothing', '', /^no boards/],
    ['only a title', 'My boards/q', /^no boards/],
    [
      'a line over the limit in bytes only',
      `XXX/OO./.../# ${'é'.repeat(MAX_LINE_BYTES / 2)}`,
      /^line 4: a line longer/,
    ],
    ['a line over the limit', `XXX/${'a'.repeat(MAX_LINE_BYTES + 1)}`, /^line 2: a line longer than 64 KiB/],
  ])('%s', (_, text, message) => expect(read(file(text)).problems).toMatch(message));

  test('a cell that is not UTF-8', () => {
    expect(read(Buffer.from(file('XXX/OO·/···'), 'latin1')).problems).toMatch(/^line 2: .*save the file as UTF-8/);
  });

  test.each(['OOO/XX./X../', 'OOO\r/XX.\r/X..\r/\r/', 'O,O,O/X,X,/X,,/'])(
    'UTF-16 with %j appended as plain text',
    (plain) => {
      const bytes = Buffer.concat([Buffer.from(file('\ufeffXXX/OO./...//'), 'utf16le'), Buffer.from(file(plain))]);
      expect(read(bytes).problems).toMatch(/^line 5: plain text has been appended/);
    },
  );

  test('a compressed file', () => expect(read(gzipSync('XXX\nOO.\n...\n')).problems).toMatch(/not a text file/));

  test('no more than twenty problems are listed, each once', () => {
    const lines = read(file('XXX/O0./...//'.repeat(30))).problems.split('\n');
    expect(lines.map((line) => Number(/\d+/.exec(line)))).toEqual(
      Array.from({ length: 20 }, (_, index) => 2 + 4 * index),
    );
  });

  test('the text that was found cannot drive a terminal', () => {
    expect(read('XXXO\x1b]\nOO.\n...').problems).toMatch(/found "XXXO\ufffd\]"/);
  });
});
