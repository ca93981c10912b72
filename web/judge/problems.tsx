import type { JSX, RefObject } from 'preact';
import type { BoardFileProblem } from '../../core/judge/problems.ts';
import { MAX_PROBLEMS } from '../../core/limits.ts';
import { counted, printable } from '../../core/words.ts';

interface Props {
  problems: BoardFileProblem[];
  /** What is in the text box; empty for a file too large for it. */
  text: string;
  box: RefObject<HTMLTextAreaElement | null>;
}

export function Problems({ problems, text, box }: Props): JSX.Element {
  const lines = text ? text.split('\n') : [];

  function select(line: number): void {
    const area = box.current;
    if (!area) return;
    const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
    area.focus();
    area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    area.scrollTop = (area.scrollHeight * (line - 3)) / lines.length;
  }

  const numbered = (line: number, content: string | null | undefined): string | null =>
    typeof content === 'string' ? `${String(line).padStart(4)}  ${printable(content.slice(0, 60))}\n` : null;

  return (
    <>
      <p class="note bad" role="alert">
        No verdicts yet: {problems.length >= MAX_PROBLEMS && 'at least '}
        {counted(problems.length, 'problem')} to mend first.
      </p>
      <ul class="list">
        {problems.map(({ line, text: found, cause }) => (
          <li key={`${line} ${cause}`}>
            <p>
              {line !== null && (
                <button type="button" class="link" disabled={!text} onClick={() => select(line)}>
                  Line {line}:
                </button>
              )}{' '}
              {cause}
            </p>
            {line !== null && found !== null && (
              <pre>
                {numbered(line - 1, lines[line - 2])}
                <mark>{numbered(line, found)}</mark>
                {numbered(line + 1, lines[line])}
              </pre>
            )}
          </li>
        ))}
      </ul>
    </>
  );
}
