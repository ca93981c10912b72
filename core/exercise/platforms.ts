/**
 * How learning platforms name the files in a download of a class's hand-ins. To add a platform, add it to `PLATFORMS`.
 * Their gradebooks are described in `cli/mark/gradebook/columns.ts`.
 */

/** What the path of one file in a download says. */
export interface ParsedPath {
  /** Identifies the student within the download. */
  key: string;
  name: string;
  id: string | null;
  /** Null where the platform does not say. */
  late: boolean | null;
  /** `text` is what the student typed into the platform. A `receipt` is the platform's own record of an attempt. */
  kind: 'file' | 'text' | 'receipt';
  /** The file's path as the student had it. */
  path: string;
  /**
   * Canvas renames a second upload of `board.h` to `board-1.h`, so `path` has the suffix removed. This is the name with
   * the suffix, which is needed if the student really called the file `board-1.h`.
   */
  renamedTo?: string;
  /** Canvas gives each uploaded file a number of its own. */
  fileId?: string;
  /** Orders a student's attempts: a later one has a greater number. It is NaN if the date cannot be read. */
  attempt?: number;
  /** A number by which the school's own lists know the student. */
  studentNumber?: string;
  /** The name under which the platform takes this student's feedback in a zip. */
  feedbackPath?: string;
}

export interface Platform {
  name: 'Moodle' | 'Canvas' | 'Blackboard' | 'Brightspace' | 'GitHub Classroom';
  /** `path` is relative to the top of the download. Returns null if it does not fit the platform's pattern. */
  parsePath(path: string): ParsedPath | null;
  /** Set if ordinary names can fit the pattern, as `test_1_2_rows.py` fits Canvas's. */
  hasLoosePattern?: boolean;
  /** A file that the platform adds for the whole class. */
  indexPage?: RegExp;
}

/** Such as `Ann Lee_7101_assignsubmission_file/main.py`. */
const MOODLE: Platform = {
  name: 'Moodle',
  parsePath(whole) {
    const match = /^(([^/]+)_(\d+))_assignsubmission_([a-z]+)(?:_?\/|_)(.*)$/s.exec(whole);
    if (!match) return null;
    const [, prefix, name = '', id = '', plugin, path = ''] = match;
    return {
      key: id,
      name: name.replaceAll('_', ' '),
      id,
      late: null,
      kind: plugin === 'file' ? 'file' : 'text',
      path,
      feedbackPath: `${prefix}_assignsubmission_file_/feedback.txt`,
    };
  },
};

const CANVAS_NAMED =
  /^(?<name>[^/]*?)_(?<late>LATE_|late_)?(?<id>\d+)_(?:(?<fileId>\d+)_(?<path>.+)|(?:text|link)\.html)$/s;
const CANVAS_ANONYMOUS =
  /^(?<late>LATE_)?(?<name>anon)_(?<id>[^\W_]+)_(?:(?<fileId>\d+)_(?<path>.+)|(?:text|link)\.html)$/s;
/** Canvas adds a number or a UUID to a file name that the student has uploaded before, as in `board-1.h`. */
const CANVAS_SUFFIX = /(-\d{1,3}|-[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})+(?=(\.\w+)+$)/;

/** Such as `leeann_LATE_7101_5550_main.py`. */
const CANVAS: Platform = {
  name: 'Canvas',
  hasLoosePattern: true,
  parsePath(whole) {
    const parts = (CANVAS_ANONYMOUS.exec(whole) ?? CANVAS_NAMED.exec(whole))?.groups;
    if (!parts) return null;
    const { name = '', late, id = '', fileId, path } = parts;
    const student = {
      key: `${name}_${id}`,
      name: name === 'anon' || name === '' ? `Student ${id}` : name,
      id,
      late: late !== undefined,
    };
    if (path === undefined) return { ...student, kind: 'text', path: whole };
    return {
      ...student,
      kind: 'file',
      path: path.includes('/') ? path : path.replace(CANVAS_SUFFIX, ''),
      renamedTo: path,
      fileId,
      feedbackPath: `${whole.slice(0, -path.length)}feedback.txt`,
    };
  },
};

/** Such as `Lab 3_alee_attempt_2026-12-05-10-15-00_main.py`. The receipt has `.txt` straight after the date. */
const BLACKBOARD: Platform = {
  name: 'Blackboard',
  parsePath(whole) {
    const match = /^([^/]+_([^/_]+))_attempt_(\d{4}(?:-\d\d){5})(?:\.txt|[_/](.+))$/s.exec(whole);
    if (!match) return null;
    // If the username has an underscore, `id` is only its last part. `readReceipt` later gives the whole username.
    const [, key = '', id = '', stamp = '', path] = match;
    const attempt = Number(stamp.replaceAll('-', ''));
    return { key, name: id, id, late: null, kind: path ? 'file' : 'receipt', path: path ?? whole, attempt };
  },
};

/**
 * Reads the line `Name: Ann Lee (alee)` of a receipt from Blackboard, in any language. Null if there is no such line.
 */
export function readReceipt(text: string): { name: string; id: string } | null {
  const [, name, id] = /^[^:\r\n]{1,20}: ?(.+?) \(([^()\r\n]+)\)\s*$/m.exec(text.slice(0, 400)) ?? [];
  return name && id ? { name: name.trim(), id } : null;
}

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const BRIGHTSPACE_FILE =
  /^(?<id>\d+)-\d+ - (?<who>[^/]+?) - (?<date>(?:(?! - )[^/])*?\d{4}),? (?<hour>\d\d?)[:_.h]?(?<minute>\d\d)\s?(?<half>[AP]M)?(?: - |\/)(?<path>.+)$/is;

/** The timestamp of a date such as `Dec 5, 2024` or `5 December 2024`. NaN if the month is not in English. */
function dayOf(date: string): number {
  const month = MONTHS.findIndex((name) => date.toLowerCase().includes(name));
  return month < 0 ? Number.NaN : Date.UTC(Number(date.slice(-4)), month, Number(/\d+/.exec(date)?.[0]));
}

/** Such as `7101-42 - Ann Lee - Dec 5, 2026 1015 AM - main.py`. */
const BRIGHTSPACE: Platform = {
  name: 'Brightspace',
  indexPage: /^index\.html?$/i,
  parsePath(whole) {
    const parts = BRIGHTSPACE_FILE.exec(whole)?.groups;
    if (!parts) return null;
    const { id = '', who = '', date = '', hour, minute, half, path = '' } = parts;
    let hours = half ? Number(hour) % 12 : Number(hour);
    if (half?.toUpperCase() === 'PM') hours += 12;
    const attempt = dayOf(date) + (hours * 60 + Number(minute)) * 60_000;
    const studentNumber = /[a-z]*\d{3,}\w*/i.exec(who)?.[0];
    const name = who.replace(studentNumber ?? '', '').replace(/^[\s()-]+|[\s()-]+$/g, '');
    return { key: id, name, id, late: null, kind: 'file', path, attempt, studentNumber };
  },
};

/** Such as `lab-3-submissions/lab-3-alee/main.py`. */
const GITHUB_CLASSROOM: Platform = {
  name: 'GitHub Classroom',
  parsePath(whole) {
    const match = /^([^/]+)-submissions\/([^/]+)\/(.+)$/s.exec(whole);
    if (!match) return null;
    const [, slug, repository = '', path = ''] = match;
    const id = repository.startsWith(`${slug}-`) ? repository.slice(`${slug}-`.length) : repository;
    return { key: repository, name: id, id, late: null, kind: 'file', path };
  },
};

/** The first platform that fits a download is taken, so the most distinctive patterns come first. */
export const PLATFORMS: Platform[] = [MOODLE, BLACKBOARD, BRIGHTSPACE, CANVAS, GITHUB_CLASSROOM];
