import { Duration } from 'aws-cdk-lib';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { Health } from '../constructs/health.ts';
import type { Uploads } from './uploads.ts';

/** This is longer than the judge's longest run, so that one large file does not set the alarm off. */
const MAX_WAIT = Duration.minutes(20);

export function monitorJudge(health: Health, { queue, deadLetters }: Uploads, judge: IFunction): void {
  const dead = deadLetters.metricApproximateNumberOfMessagesVisible({ label: 'dead letters' });
  const age = queue.metricApproximateAgeOfOldestMessage({ label: 'age of the oldest' });
  const errors = judge.metricErrors({ label: 'failed' });
  const throttles = judge.metricThrottles({ label: 'throttled' });

  health.alarm('dead-letters', dead, 1, 'An upload could not be judged, and waits to be redriven.');
  health.alarm('backlog', age, MAX_WAIT.toSeconds(), `An upload has waited ${MAX_WAIT.toHumanString()}.`);
  health.alarm('failures', errors, 5, 'The judge failed five times in five minutes.');
  health.alarm('throttled', throttles, 1, 'Lambda refused a run of the judge, so an upload may wait 15 minutes.');

  health.graphs.push(
    {
      title: 'Judge: runs',
      left: [judge.metricInvocations({ label: 'runs' }), errors, throttles],
    },
    {
      title: 'Judge: queue',
      left: [queue.metricApproximateNumberOfMessagesVisible({ label: 'waiting' }), dead],
      right: [age],
    },
    { title: 'Judge: time', left: [judge.metricDuration({ label: 'longest run', statistic: 'Maximum' })] },
  );
}
