/** Shims for the headers and functions that Visual Studio and MinGW provide, and GCC on other systems does not. */

const TCHAR = `
#include <stdio.h>
typedef char _TCHAR, TCHAR;
#define _T(text) text
#define _tprintf printf
`;

/** Visual Studio generates a precompiled header for each project, and students often forget to hand it in. */
const PRECOMPILED = TCHAR;

/** `getch` never waits. It cycles through keys that may mean "quit", so that a loop that waits for one of them ends. */
const CONIO = `
static inline int _getch(void) { static unsigned pressed; return "n\\rq\\033 N0"[pressed++ % 7]; }
static inline int _getche(void) { return _getch(); }
static inline int _kbhit(void) { return 1; }
static inline int getch(void) { return _getch(); }
static inline int getche(void) { return _getch(); }
static inline int kbhit(void) { return 1; }
#define clrscr() ((void)0)
`;

/** `Sleep` skips the first 5,000 short pauses. Later ones are real, so that an endless loop is stopped as `waiting`. */
const WINDOWS = `
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
typedef void *HANDLE, *HWND;
typedef int BOOL;
typedef unsigned int UINT;
typedef unsigned short WORD;
typedef unsigned long DWORD;
typedef struct { short X, Y; } COORD;
enum { FOREGROUND_BLUE = 1, FOREGROUND_GREEN = 2, FOREGROUND_RED = 4, FOREGROUND_INTENSITY = 8 };
enum { BACKGROUND_BLUE = 16, BACKGROUND_GREEN = 32, BACKGROUND_RED = 64, BACKGROUND_INTENSITY = 128 };
enum { STD_INPUT_HANDLE = -10, STD_OUTPUT_HANDLE = -11, STD_ERROR_HANDLE = -12, CP_UTF8 = 65001, MAX_PATH = 260 };
#define TRUE 1
#define FALSE 0
#define TEXT(text) text
static inline HANDLE GetStdHandle(int which) { return 0; }
static inline BOOL SetConsoleTextAttribute(HANDLE console, int colour) { return 1; }
static inline BOOL SetConsoleCursorPosition(HANDLE console, COORD place) { return 1; }
static inline BOOL SetConsoleTitleA(const void *title) { return 1; }
static inline BOOL SetConsoleTitle(const void *title) { return 1; }
static inline BOOL SetConsoleOutputCP(UINT page) { return 1; }
static inline BOOL SetConsoleCP(UINT page) { return 1; }
static inline BOOL Beep(DWORD pitch, DWORD milliseconds) { return 1; }
static inline void Sleep(DWORD milliseconds) {
  static int skipped;
  struct timespec pause = { (time_t)(milliseconds / 1000), (long)(milliseconds % 1000) * 1000000 };
  if (milliseconds > 5000 || ++skipped > 5000) nanosleep(&pause, 0);
}
`;

const HEADERS: Record<string, string> = {
  'tchar.h': TCHAR,
  'stdafx.h': PRECOMPILED,
  'pch.h': PRECOMPILED,
  'framework.h': '',
  'targetver.h': '',
  'sdkddkver.h': '',
  'crtdbg.h': '',
  'conio.h': CONIO,
  'windows.h': WINDOWS,
  'process.h': '#include <stdlib.h>',
  'io.h': '#include <unistd.h>',
  'direct.h': '#include <unistd.h>\n#define _getcwd getcwd\n#define _chdir chdir',
};

/** The text of each header, by its name in lower case. */
export const WINDOWS_HEADERS = new Map(
  Object.entries(HEADERS).map(([name, text]) => [name, `#pragma once\n${text}\n`]),
);

/** Microsoft's additions to the C library, which need no header of their own. */
export const MICROSOFT_FUNCTIONS = `
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
typedef int errno_t;
#define __int64 long long
#define _countof(array) (sizeof(array) / sizeof((array)[0]))
#define _stricmp strcasecmp
#define stricmp strcasecmp
#define _strcmpi strcasecmp
#define strcmpi strcasecmp
#define _strdup strdup
#define printf_s printf
#define fprintf_s fprintf
#define strtok_s strtok_r
static inline errno_t fopen_s(FILE **file, const char *name, const char *mode) { return (*file = fopen(name, mode)) ? 0 : errno; }
static inline errno_t freopen_s(FILE **file, const char *name, const char *mode, FILE *old) { return (*file = freopen(name, mode, old)) ? 0 : errno; }
static inline errno_t strcpy_s(char *to, size_t size, const char *from) { snprintf(to, size, "%s", from); return 0; }
static inline errno_t strcat_s(char *to, size_t size, const char *from) { return strcpy_s(to + strlen(to), size - strlen(to), from); }
static inline errno_t strncpy_s(char *to, size_t size, const char *from, size_t count) { snprintf(to, size, "%.*s", (int)count, from); return 0; }
static inline char *gets_s(char *to, size_t size) { return fgets(to, size, stdin) ? (to[strcspn(to, "\\n")] = 0, to) : 0; }
#define gets(to) gets_s(to, 4096)
static inline int sprintf_s(char *to, size_t size, const char *format, ...) {
  va_list values;
  va_start(values, format);
  return vsnprintf(to, size, format, values);
}
#ifdef __cplusplus
template <size_t N> errno_t strcpy_s(char (&to)[N], const char *from) { return strcpy_s(to, N, from); }
template <size_t N> errno_t strcat_s(char (&to)[N], const char *from) { return strcat_s(to, N, from); }
template <size_t N> char *gets_s(char (&to)[N]) { return gets_s(to, N); }
template <size_t N, class... Values> int sprintf_s(char (&to)[N], const char *format, Values... values) { return snprintf(to, N, format, values...); }
#endif

/* The scanf_s family takes a size after each pointer for %c, %s and %[. This leaves the sizes out. */
static inline int scan_without_sizes_(FILE *file, const char *text, const char *format, ...) {
  void *to[12] = {0};
  int count = 0;
  va_list values;
  va_start(values, format);
  for (const char *at = strchr(format, '%'); at && at[1] && count < 12; at = strchr(at + 1, '%')) {
    int is_stored = at[1] != '*' && at[1] != '%';
    at += 1 + strspn(at + 1, "*0123456789hlLz");
    if (is_stored) to[count++] = va_arg(values, void *);
    if (is_stored && strchr("cs[", *at)) (void)va_arg(values, unsigned);
  }
  va_end(values);
#define TARGETS_ to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7], to[8], to[9], to[10], to[11]
  return file ? fscanf(file, format, TARGETS_) : text ? sscanf(text, format, TARGETS_) : EOF;
}
#define scanf_s(...) scan_without_sizes_(stdin, 0, __VA_ARGS__)
#define fscanf_s(file, ...) scan_without_sizes_(file, 0, __VA_ARGS__)
#define sscanf_s(text, ...) scan_without_sizes_(0, text, __VA_ARGS__)
`;

/** Whether code needs `MICROSOFT_FUNCTIONS`. */
export const USES_MICROSOFT_FUNCTIONS =
  /\b(\w+_s|gets|_?stricmp|_?strcmpi|_strdup|_countof)\s*\(|\b(errno_t|__int64)\b/;

/** Headers that a student may have left out, because another compiler's headers include them indirectly. */
export const COMMON_HEADERS = `
#include <ctype.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __cplusplus
#include <algorithm>
#include <array>
#include <fstream>
#include <iostream>
#include <limits>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>
#endif
`;
