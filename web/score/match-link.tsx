import type { JSX } from 'preact';
import { RULES, winningLines } from '../../core/rules/position.ts';
import { MiniBoard } from '../board/mini-board.tsx';
import { matchLink } from '../lib/links.ts';
import { shortDate } from '../lib/time.ts';
import { session } from '../state/browser.ts';
import type { MatchView } from '../state/types.ts';
import { describeOwnScore, describeProgress, modeOf, waitsForYou, withNamesOf } from './words.ts';

export function MatchLink({ match }: { match: MatchView }): JSX.Element {
  const named = withNamesOf(match, session.savedProfile(match.profileUid)?.content);
  return (
    <a class="entry" href={matchLink(match.id)}>
      <MiniBoard board={match.board} lines={winningLines(match)} />
      <span>
        <b>{RULES[match.kind].title}</b>
        <span class={waitsForYou(match) ? 'state due' : 'state'}>{describeProgress(named)}</span>
        <span>{describeOwnScore(named)}</span>
        <small>
          {modeOf(match)} · {shortDate(match.updatedAt)}
          {match.version === 0 && session.sync.outage.value && ' · only on this device'}
        </small>
      </span>
    </a>
  );
}
