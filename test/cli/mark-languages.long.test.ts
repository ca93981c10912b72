/** Right programs as beginners write them, and wrong ones, in the languages that need a tool of their own. */
import { describe } from 'vitest';
import { failing, JUDGE, NOT_FAILED, needsLook, RIGHT, slip, testHandIns } from '../support/hand-ins.ts';

const CALL = 'judge("input.txt", "results.txt");';
const c = (top, body = CALL, main = 'int main(void)') => `${top}\n${JUDGE.c}\n${main} { ${body} }\n`;

const HELPER = `${JUDGE.c}\nvoid play(void) { ${CALL} }`;
/** No header is named after the helper, so nothing shows which files make the program. */
const withHelper = (files) => ({
  'main.c': 'void play(void);\nint main() { play(); }',
  'rules.c': HELPER,
  ...files,
});

describe('C and C++', () => {
  testHandIns(
    [
      ['conio.h', { 'a.c': c('#include <conio.h>', `${CALL} while (!_kbhit()); while (getch() != 27);`) }, RIGHT],
      [
        'Windows.h',
        {
          'a.cpp': c(
            '#include <Windows.h>',
            `SetConsoleTextAttribute(GetStdHandle(STD_OUTPUT_HANDLE), 7); Sleep(5000); ${CALL} system("pause");`,
          ),
        },
        RIGHT,
      ],
      ['a pch.h that was not handed in', { 'a.cpp': c('#include "pch.h"', `std::string unused; ${CALL}`) }, RIGHT],
      [
        'stdafx.h and _tmain',
        { 'a.cpp': c('#include "stdafx.h"', CALL, 'int _tmain(int argc, _TCHAR* argv[])') },
        RIGHT,
      ],
      ['a trailing return type', { 'a.cpp': c('', CALL, 'auto main() -> int') }, RIGHT],
      ['void main in C', { 'a.c': c('', `${CALL} printf("Done"); return;`, 'void main()') }, RIGHT],
      ['void main in C++', { 'a.cpp': c('', 'judge(v[1], "results.txt");', 'void main(int n, char **v)') }, RIGHT],
      [
        "Microsoft's functions",
        {
          'a.c': c(
            '',
            'char name[12]; int n; FILE *f; scanf_s("%s", name, 12); if (!fopen_s(&f, name, "r") && sscanf_s("a 1", "%c %d", &n, 1, &n) == 2) judge(name, "results.txt");',
          ),
        },
        { ...RIGHT, input: { way: 'asked-name' } },
      ],
      [
        'a name that only C++14 leaves free, and a draft that does not build',
        {
          'a.cpp': `#include <string>\nusing namespace std;\nint size;\n${JUDGE.c}\nint main() { size = 3; ${CALL} }`,
          'old.cpp': 'int (',
        },
        RIGHT,
      ],
      [
        'a helper beside its older version',
        withHelper({ 'rules_old.c': `${HELPER}\nint old;` }),
        needsLook(/rules_old/),
      ],
      ['a helper beside a broken draft', withHelper({ 'draft.c': 'int (' }), needsLook(/draft\.c/)],
      ['a broken helper', withHelper({ 'rules.c': 'int (' }), failing('no-build', /rules\.c/)],
      [
        'a broken main file beside a draft',
        withHelper({ 'main.c': 'int main() { int ( }', 'draft.c': 'int unused;' }),
        failing('no-build', /main\.c/),
      ],
      [
        'a header in another case and folder, and a draft that does not build',
        {
          'src/a.cpp': `#include "inc\\board.h"\nint main() { ${CALL} }`,
          'Inc/Board.H': JUDGE.c,
          'src/old.cpp': 'int (',
        },
        RIGHT,
      ],
      [
        'a name that C++17 has taken',
        { 'a.cpp': c('#include <string>\nusing namespace std; int size;', `size = 3; ${CALL}`) },
        RIGHT,
      ],
      [
        'UTF-16 and C++20',
        {
          'a.cpp': Buffer.from(`\ufeff${c('#include <string>', `std::string().starts_with("q"); ${CALL}`)}`, 'utf16le'),
        },
        RIGHT,
      ],
      [
        'paths from Windows',
        { 'a.c': c('', 'judge("C:\\\\Users\\\\me\\\\in.txt", "C:/Users/me/Results.txt");') },
        RIGHT,
      ],
      ['paths from macOS', { 'a.c': c('', 'judge("/Users/me/in.txt", "/Users/me/Desktop/results.txt");') }, RIGHT],
      [
        'a path made of parts',
        { 'a.c': c('#include <string.h>', 'char p[99] = "D:\\\\lab\\\\"; judge(strcat(p, "in.txt"), "results.txt");') },
        RIGHT,
      ],
      [
        "a constructor of Microsoft's library",
        { 'a.cpp': c('#include <exception>', `if (0) throw std::exception("no file"); ${CALL}`) },
        needsLook(/another compiler/),
      ],
      [
        'a name that is free only on Windows',
        { 'a.cpp': c('#include <strings.h>\nint index;') },
        needsLook(/another compiler/),
      ],
      ['a misspelt name', { 'a.cpp': c('', 'jugde("input.txt");') }, failing('no-build', /jugde/)],
      ['a header of another library', { 'a.cpp': c('#include <SFML/Graphics.hpp>') }, needsLook(/SFML/)],
      [
        'a part of Windows with no stand-in',
        { 'a.cpp': c('#include <windows.h>', `MessageBoxA(0, "", "", 0); ${CALL}`) },
        needsLook(/MessageBoxA/),
      ],
      [
        'a syntax error beside conio.h',
        { 'a.c': c('#include <conio.h>', 'int a int b;') },
        { ...failing('no-build', /a\.c:\d+.*error/), score: 0 },
      ],
      [
        'a last question that no answer ends',
        { 'a.c': c('', `${CALL} while (getchar() != '#') puts("Type # to quit");`) },
        needsLook(/keyboard/),
      ],
      ['a misspelt header', { 'a.cpp': c('#include <iostrem>') }, failing('no-build', /iostrem/)],
      [
        'a crash of its own',
        { 'a.c': c('', 'fgetc(fopen("input.txt", "r")); *(int *)0 = 1;') },
        failing('crash', /segmentation fault/),
      ],
      [
        'a missing return',
        { 'a.c': c('int done(void) { }', `${CALL} done(); return 3;`) },
        slip(/exit code 3.*missing return: a\.c:1/),
      ],
    ],
    { tool: 'g++' },
  );
});

const java = (name, body, top = '') =>
  `${top}\npublic class ${name} {${JUDGE.java}\n public static void main(String[] args) throws Exception { ${body} } }`;
const ASK = 'new java.util.Scanner(System.in).nextLine()';

describe('Java', () => {
  testHandIns(
    [
      [
        'a package, a renamed file, a leftover Hello world and a JUnit test',
        {
          'src/game/late_12_Winners.java': `\ufeff${java('Winners', 'judge("src\\\\game\\\\in.txt");', 'package game;')}`,
          'src/A.java': 'class A { public static void main(String[] a) { System.out.println("Hello"); } }',
          'test/WinnersTest.java': 'import org.junit.Test; class WinnersTest {}',
        },
        { ...RIGHT, program: 'src/game/late_12_Winners.java' },
      ],
      [
        'main in a class called Test',
        {
          'Game.java': `class Game {${JUDGE.java}}`,
          'GameTest.java':
            'class GameTest { public static void main(String[] a) throws Exception { Game.judge(a[0]); } }',
        },
        { ...RIGHT, input: { way: 'argument' } },
      ],
      [
        'a class in the file of another, and a broken draft that nothing uses',
        {
          'Main.java': 'class Main { public static void main(String[] a) throws Exception { Rules.start(a[0]); } }',
          'Helpers.java': `class Helpers {} class Rules { static void start(String name) throws Exception { Game.judge(name); } }`,
          'More.java': `class More {} class Game {${JUDGE.java}}`,
          'Draft.java': 'class Draft { int unfinished = ',
        },
        { ...RIGHT, input: { way: 'argument' } },
      ],
      [
        'a library that is not here, and a broken draft that nothing uses',
        {
          'Main.java': java('Main', 'judge(args[0]);', 'import edu.princeton.cs.algs4.In;'),
          'Draft.java': 'class Draft { int unfinished = ',
        },
        needsLook(/edu\.princeton/),
      ],
      [
        "a method of a newer Java's library",
        { 'Main.java': java('Main', 'java.util.List.of(1).reversed(); judge(args[0]);') },
        NOT_FAILED,
      ],
      [
        'a misspelt method of its own',
        { 'Main.java': java('Main', 'Main.jugde("a");') },
        failing('no-build', /symbol/),
      ],
      [
        'a Scanner for each question',
        { 'Main.java': java('Main', `${ASK}; do judge(${ASK}); while (!${ASK}.equals("n"));`) },
        RIGHT,
      ],
      [
        'a dialog box',
        { 'Main.java': java('Main', 'judge(javax.swing.JOptionPane.showInputDialog("File?"));') },
        needsLook(/dialog box/),
      ],
      [
        'a path from the working folder, with its error caught',
        {
          'Main.java': java(
            'Main',
            'try { judge(System.getProperty("user.dir") + "\\\\in.txt"); } catch (Exception e) { System.out.println("Oops: " + e.getMessage()); }',
          ),
        },
        RIGHT,
      ],
      ['endless recursion', { 'Main.java': java('Main', 'main(args);') }, failing('crash', /StackOverflowError/)],
      [
        'a typing mistake that looks like a package',
        { 'Main.java': java('Main', 'system.out.println();') },
        failing('no-build', /package system/),
      ],
    ],
    { tool: 'javac' },
  );
});

const python = (main) => ({ 'a.py': `import os, sys, time\n${JUDGE.python}\n${main}\n` });

describe('Python', () => {
  testHandIns(
    [
      ['main.py.txt', { 'main.py.txt': python('judge("input.txt")')['a.py'] }, { ...RIGHT, program: 'main.py' }],
      [
        'a package',
        { 'src/main.py': 'from src.rules import judge\njudge("in.txt")', 'src/rules.py': JUDGE.python },
        RIGHT,
      ],
      [
        'a relative import',
        { 'game/__main__.py': 'from .rules import judge\njudge("in.txt")', 'game/rules.py': JUDGE.python },
        RIGHT,
      ],
      [
        'parts of Windows',
        python(
          'import msvcrt, subprocess\ntime.sleep(5)\njudge("in.txt")\nos.startfile("results.txt")\nsubprocess.run(["notepad"])\nmsvcrt.getch()',
        ),
        RIGHT,
      ],
      [
        'a path that is joined with slashes',
        python('from pathlib import Path\nhere = "."\njudge(Path(here)/"."/here/"in.txt")'),
        RIGHT,
      ],
      ['a path that is appended to', python('path = os.getcwd()\npath += "/data/in.txt"\njudge(path)'), RIGHT],
      ['a folder of its own machine', python('os.chdir("C:/Users/me")\njudge("in.txt")'), RIGHT],
      ['a raw string', python('judge(r"C:\\Users\\me\\new\\in.txt")'), RIGHT],
      [
        'paths from the home folder',
        python(
          'home = os.path.expanduser("~")\njudge(os.path.join(home, "Desktop", "in.txt"), os.path.join(home, "Out", "results.txt"))',
        ),
        RIGHT,
      ],
      ['removing the last results first', python('os.remove("results.txt")\njudge("in.txt")'), RIGHT],
      ['"Press Enter" first and last', python('input("Enter")\njudge(input("File?"))\ninput("Enter")'), RIGHT],
      ['asking for both files', python('judge(input("In?"), input("Out?"))'), RIGHT],
      ['asking for the results first', python('out = input("Out?")\njudge(input("In?"), out)'), RIGHT],
      ['"Next file, or q"', python('while (name := input("File?")) != "q":\n    judge(name)'), RIGHT],
      [
        '"Another file?"',
        python('while True:\n    judge(input("File?"))\n    if input("Another?") == "no": break'),
        RIGHT,
      ],
      [
        'a menu',
        python('while (choice := input("1 judge, 2 quit")) != "2":\n    if choice == "1": judge(input("File?"))'),
        RIGHT,
      ],
      ['two arguments', python('_, a, b = sys.argv\njudge(a, b)'), RIGHT],
      [
        'a password',
        python('while input("Password?") != "sesame": pass\njudge("in.txt")'),
        needsLook(/No way was found/),
      ],
      ['a module that is not installed', python('import not_installed\njudge("in.txt")'), needsLook(/module/)],
      ['Python 2', { 'a.py': 'print "X wins"' }, needsLook(/Python 2/)],
      ['a syntax error', { 'a.py': 'if x' }, failing('no-build', /SyntaxError/)],
      ['a misspelt name', python('jugde("in.txt")'), failing('crash', /NameError/)],
    ],
    { tool: 'python3' },
  );
});
