/**
 * The spending cap runs every five minutes. It keeps the games open only while the month so far has cost less than the
 * daily budget times the day of the month: at $2 a day, less than $20 on the 10th.
 *
 * Metrics arrive late, so the games close a little after the budget is spent. Since the whole month is compared, the
 * next days make up for that. The cap stores nothing: each run starts from what AWS reports.
 */
import { Logger } from '@aws-lambda-powertools/logger';
import { ApiGatewayV2Client } from '@aws-sdk/client-apigatewayv2';
import { CloudWatchClient } from '@aws-sdk/client-cloudwatch';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { PublishCommand, SNSClient } from '@aws-sdk/client-sns';
import type { ScheduledEvent } from 'aws-lambda';
import { setting, timeouts } from '../aws/runtime.ts';
import { daysInMonth, type Resources, type Spending, spendingThisMonth } from './spending.ts';
import { correctStage, type Stage } from './stages.ts';

export interface CapSettings {
  stackName: string;
  dailyBudget: number | 'off';
  /** This is `closed` while the operator has closed the games by hand. */
  access: string;
  stages: Stage[];
  resources: Resources;
  topicArn: string;
}

interface Decision {
  isOpen: boolean;
  /** The text of the mail to the operator. */
  reason: string;
  spending?: Spending;
}

const { stackName, dailyBudget, access, stages, resources, topicArn }: CapSettings = JSON.parse(
  setting('CAP_SETTINGS'),
);
const log = new Logger({ serviceName: 'cap' });
const config = timeouts(10_000);
const meters = { cloudWatch: new CloudWatchClient(config), dynamoDb: new DynamoDBClient(config) };
const gateway = new ApiGatewayV2Client(config);
const sns = new SNSClient(config);

const isClosedByHand = access === 'closed' || stages.every(({ limits }) => limits.ThrottlingRateLimit === 0);

const dollars = (amount: number): string => `$${amount.toFixed(2)}`;

async function decide(now: Date): Promise<Decision> {
  if (isClosedByHand) return { isOpen: false, reason: 'The games are closed by hand.' };
  if (dailyBudget === 'off') return { isOpen: true, reason: 'The spending cap is off.' };

  const spending = await spendingThisMonth(meters, resources, now);
  const spent = Object.values(spending).reduce((sum, amount) => sum + amount);
  const allowed = dailyBudget * now.getUTCDate();
  const parts = Object.entries(spending).map(([part, amount]) => `${part} ${dollars(amount)}`);
  const figures =
    `This month has cost an estimated ${dollars(spent)} (${parts.join(', ')}). ` +
    `The budget up to today is ${dollars(allowed)}, at ${dollars(dailyBudget)} a day.`;
  if (spent < allowed) return { isOpen: true, reason: figures, spending };

  const firstAffordableDay = Math.min(Math.floor(spent / dailyBudget) + 1, daysInMonth(now) + 1);
  const opening = new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth(), firstAffordableDay));
  const advice =
    `The games open again by themselves, at 00:00 UTC on ${opening.toISOString().slice(0, 10)} at the earliest. ` +
    'To open them sooner, raise dailyBudget and deploy. See "The spending cap" in docs/deploying.md.';
  return { isOpen: false, reason: `${figures}\n\n${advice}`, spending };
}

export async function handler({ time }: Pick<ScheduledEvent, 'time'>): Promise<void> {
  const { isOpen, reason, spending } = await decide(new Date(time));
  log.info('Checked', { isOpen, spending });

  // A stage that cannot be changed must not keep the other one open.
  const outcomes = await Promise.allSettled(stages.map((stage) => correctStage(gateway, stage, isOpen)));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;

  const hasChanged = outcomes.some((outcome) => outcome.status === 'fulfilled' && outcome.value);
  // An operator who has closed the games needs no mail about it.
  if (isClosedByHand || !hasChanged) return;
  const Subject = `${stackName}: ${isOpen ? 'the games are open again' : 'the spending cap has closed the games'}`;
  await sns.send(new PublishCommand({ TopicArn: topicArn, Subject, Message: reason }));
}
