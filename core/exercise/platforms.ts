/** How learning platforms name the files in a download of a class's hand-ins. To add a platform, add a row. */

/** What the path of one file in a download says. */
export interface ParsedPath {
  /** The same for all the files of one student, and for no other's. */
  key: string;
  name: string;
  id: string | null;
  /** Null where the platform does not say. */
  late: boolean | null;
  /** A receipt is the platform's own note of an attempt. Text is what the student typed into the platform. */
  kind: 'file' | 'text' | 'receipt';
  /** As the student had it. */
  path: string;
  /** The name that the platform gave the file, where that may be the student's own after all. */
  renamedTo?: string;
  /** Later attempts are greater. It is NaN for a date that cannot be read. */
  attempt?: number;
  /** A number by which the school's own lists know the student. */
  studentNumber?: string;
  /** The name under which the platform takes this student's feedback in a zip. */
  feedbackPath?: string;
}

export interface Platform {
  name: 'Moodle' | 'Canvas' | 'Blackboard' | 'Brightspace' | 'GitHub Classroom';
  /** `path` starts at the top of the download. Null if it is not a student's. */
  parsePath(path: string): ParsedPath | null;
  /** A file that the platform adds for the whole class. */
  indexPage?: RegExp;
}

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

const CANVAS_NAMED = /^(?<name>[^/]*?)_(?<late>LATE_|late_)?(?<id>\d+)_(?:\d+_(?<path>.+)|(?:text|link)\.html)$/s;
const CANVAS_ANONYMOUS = /^(?<late>LATE_)?(?<name>anon)_(?<id>[^\W_]+)_(?:\d+_(?<path>.+)|(?:text|link)\.html)$/s;
/** Canvas adds this to a name that the student has used before. */
const CANVAS_SUFFIX = /(-\d{1,3}|-[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})+(?=(\.\w+)+$)/;

const CANVAS: Platform = {
  name: 'Canvas',
  parsePath(whole) {
    const parts = (CANVAS_ANONYMOUS.exec(whole) ?? CANVAS_NAMED.exec(whole))?.groups;
    if (!parts) return null;
    const { name = '', late, id = '', path } = parts;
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
      feedbackPath: `${whole.slice(0, -path.length)}feedback.txt`,
    };
  },
};

const BLACKBOARD: Platform = {
  name: 'Blackboard',
  parsePath(whole) {
    const match = /^([^/]+_([^/_]+))_attempt_(\d{4}(?:-\d\d){5})(?:\.txt|[_/](.+))$/s.exec(whole);
    if (!match) return null;
    // The assignment's title and a username may both have underscores. The receipt has the whole username, and the name.
    const [, key = '', id = '', stamp = '', path] = match;
    const attempt = Number(stamp.replaceAll('-', ''));
    return { key, name: id, id, late: null, kind: path ? 'file' : 'receipt', path: path ?? whole, attempt };
  },
};

/** The student's name and username in one of Blackboard's receipts, or null. */
export function readReceipt(text: string): { name: string; id: string } | null {
  const [, name, id] = /^[^:\r\n]{1,20}: ?(.+?) \(([^()\r\n]+)\)\s*$/m.exec(text.slice(0, 400)) ?? [];
  return name && id ? { name: name.trim(), id } : null;
}

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const BRIGHTSPACE_FILE =
  /^(?<id>\d+)-\d+ - (?<who>[^/]+?) - (?<date>(?:(?! - )[^/])*?\d{4}),? (?<hour>\d\d?)[:_.h]?(?<minute>\d\d)\s?(?<half>[AP]M)?(?: - |\/)(?<path>.+)$/is;

/** Such as `Dec 5, 2024` or `5 December 2024`. NaN if the month is not in English. */
function dayOf(date: string): number {
  const month = MONTHS.findIndex((name) => date.toLowerCase().includes(name));
  return month < 0 ? Number.NaN : Date.UTC(Number(date.slice(-4)), month, Number(/\d+/.exec(date)?.[0]));
}

const BRIGHTSPACE: Platform = {
  name: 'Brightspace',
  indexPage: /^index\.html?$/i,
  parsePath(whole) {
    const parts = BRIGHTSPACE_FILE.exec(whole)?.groups;
    if (!parts) return null;
    const { id = '', who = '', date = '', hour, minute, half, path = '' } = parts;
    const hours = half ? (Number(hour) % 12) + (half.toUpperCase() === 'PM' ? 12 : 0) : Number(hour);
    const attempt = dayOf(date) + (hours * 60 + Number(minute)) * 60_000;
    const studentNumber = /[a-z]*\d{3,}\w*/i.exec(who)?.[0];
    const name = who.replace(studentNumber ?? '', '').replace(/^[\s()-]+|[\s()-]+$/g, '');
    return { key: id, name, id, late: null, kind: 'file', path, attempt, studentNumber };
  },
};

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

/** The first that fits a download is taken, so those whose names are least likely by chance come first. */
export const PLATFORMS: Platform[] = [MOODLE, BLACKBOARD, BRIGHTSPACE, CANVAS, GITHUB_CLASSROOM];
