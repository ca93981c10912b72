import type { JSX } from 'preact';
import { type KitTest, SAMPLES } from '../../core/exercise/kit.ts';
import { type Block, makeStatement, type Span } from '../../core/exercise/statement.ts';
import { decidingLine, verdictOf } from '../../core/judge/code.ts';
import { MiniBoard } from '../board/mini-board.tsx';
import { download } from '../ui/files.tsx';

export const STATEMENT = makeStatement();

function Text({ spans }: { spans: Span[] }): JSX.Element {
  return <>{spans.map((span, at) => (typeof span === 'string' ? span : <code key={at}>{span.code}</code>))}</>;
}

function Example({ test }: { test: KitTest }): JSX.Element {
  return (
    <div class="example">
      <figure>
        <figcaption>The file</figcaption>
        <pre>{test.input}</pre>
      </figure>
      <figure>
        <figcaption>Its results</figcaption>
        <pre>{test.answer}</pre>
      </figure>
    </div>
  );
}

function Part({ block }: { block: Block }): JSX.Element {
  if (block.kind === 'heading') return <h2>{block.text}</h2>;
  if (block.kind === 'example') return <Example test={block.test} />;
  if (block.kind === 'paragraph') {
    return (
      <p>
        <Text spans={block.spans} />
      </p>
    );
  }
  const List = block.isNumbered ? 'ol' : 'ul';
  return (
    <List>
      {block.items.map((spans, at) => (
        <li key={at}>
          <Text spans={spans} />
        </li>
      ))}
    </List>
  );
}

/** The same text as in the kit that a teacher hands out. */
export function StatementView(): JSX.Element {
  return (
    <section class="statement" aria-label="The statement">
      {STATEMENT.blocks.map((block, at) => (
        <Part key={at} block={block} />
      ))}
    </section>
  );
}

function Sample({ test, number }: { test: KitTest; number: number }): JSX.Element {
  const name = test.name.replace('sample/', '');
  return (
    <li class="card">
      <h3>Sample {number}</h3>
      <ol class="sample-boards">
        {test.boards.map((board, at) => {
          const line = decidingLine(board);
          return (
            <li key={at}>
              <MiniBoard board={board} lines={line ? [line] : []} />
              {verdictOf(board)}
            </li>
          );
        })}
      </ol>
      <div class="row">
        <button type="button" class="small" onClick={() => download(`${name}.in`, test.input)}>
          Download file {number}
        </button>
        <button type="button" class="small" onClick={() => download(`${name}.ans`, test.answer)}>
          Download results {number}
        </button>
      </div>
    </li>
  );
}

export function Samples(): JSX.Element {
  return (
    <section class="samples" aria-labelledby="samples-title">
      <h2 id="samples-title">Samples</h2>
      <ul class="list">
        {SAMPLES.map((test, at) => (
          <Sample key={test.name} test={test} number={at + 1} />
        ))}
      </ul>
    </section>
  );
}
