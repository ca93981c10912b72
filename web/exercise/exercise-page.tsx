import type { JSX } from 'preact';
import { Page } from '../ui/page.tsx';
import './exercise.css';
import { Practice } from './practice.tsx';
import { Samples, STATEMENT, StatementView } from './statement.tsx';

export function ExercisePage(): JSX.Element {
  function goToPractice(): void {
    const card = document.querySelector('.practice');
    card?.querySelector('button')?.focus({ preventScroll: true });
    card?.scrollIntoView();
  }

  return (
    <Page title={`Exercise: ${STATEMENT.title}`} isWide>
      <p class="to-practice">
        <button type="button" class="link" onClick={goToPractice}>
          Written it already? Try your program
        </button>
      </p>
      <div class="exercise">
        <StatementView />
        <Practice />
        <Samples />
      </div>
    </Page>
  );
}
