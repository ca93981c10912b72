/** What an operator can choose. A later source wins: `stages` in cdk.json, stages.json, and `-c name=value`. */
import { existsSync, readFileSync } from 'node:fs';
import { RetentionDays } from 'aws-cdk-lib/aws-logs';
import { z } from 'zod';
import { MATCH_IDLE_DAYS } from '../core/limits.ts';
import { decodeText } from '../core/text/decode.ts';

/** A setting is wrong. The message is written for the operator. */
export class SettingsError extends Error {}

const DEFAULT_STAGE = 'prod';
const LOG_PERIODS = Object.values(RetentionDays).filter(
  (days) => typeof days === 'number' && days !== RetentionDays.INFINITE,
);

/** Accepts digits in a string too, since a value from the command line is always text. */
function wholeNumber(min: number, max: number): z.ZodType<number> {
  const error = `must be a whole number from ${min} to ${max}`;
  const fromText = (value: unknown): unknown => (typeof value === 'string' && /^\d+$/.test(value) ? +value : value);
  return z.preprocess(fromText, z.int({ error }).min(min, { error }).max(max, { error }));
}

/** Zero is refused, because it could mean either "spend nothing" or "no limit". */
function dollarsOrOff(): z.ZodType<number | 'off'> {
  const error = 'must be a number of dollars above 0, such as 2 or 0.5, or off';
  const fromText = (value: unknown): unknown =>
    typeof value === 'string' && /^\d*\.?\d+$/.test(value) ? +value : value;
  return z.preprocess(fromText, z.union([z.number().positive({ error }), z.literal('off')], { error }));
}

function trueOrFalse(): z.ZodType<boolean> {
  const fromText = (value: unknown): unknown => (value === 'true' || value === 'false' ? value === 'true' : value);
  return z.preprocess(fromText, z.boolean({ error: 'must be true or false' }));
}

function text(pattern: RegExp, what: string): z.ZodString {
  const error = `must be ${what}`;
  return z.string({ error }).regex(pattern, { error });
}

const SettingsSchema = z.strictObject({
  // It becomes part of resource names, which may have at most 64 characters.
  stage: text(/^[a-z][a-z0-9]{0,19}$/, 'up to 20 small letters and digits, starting with a letter'),
  account: text(/^\d{12}$/, "an account's 12 digits, in quotes").optional(),
  region: text(/^[a-z]{2,4}(-[a-z]+)+-\d$/, 'a region, such as eu-west-1').optional(),
  disposable: trueOrFalse().default(false),
  dashboard: trueOrFalse().default(true),
  alarmEmail: text(z.regexes.email, 'an email address').optional(),
  domainName: text(/^([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)+[a-z][a-z0-9-]+$/, 'a host name in small letters').optional(),
  certificateArn: text(
    /^arn:aws:acm:us-east-1:\d{12}:certificate\/[\w-]+$/,
    "the ARN of a certificate in us-east-1, where CloudFront looks whatever the stack's region",
  ).optional(),

  dailyBudget: dollarsOrOff().default(2),
  accountBudget: dollarsOrOff().default(80),
  // Zero closes both APIs.
  apiRate: wholeNumber(0, 2500).default(25),
  liveRate: wholeNumber(1, 500).default(10),
  alarmRequestsPerHour: wholeNumber(1, 10_000_000).default(20_000),
  // This is the range that Lambda allows for the concurrency of a queue.
  judgeConcurrency: wholeNumber(2, 1000).default(4),

  logDays: wholeNumber(1, RetentionDays.TEN_YEARS)
    .refine((days) => LOG_PERIODS.includes(days), `must be one of ${LOG_PERIODS.join(', ')}`)
    .default(30),
  oldVersionDays: wholeNumber(1, 3650).default(30),
  matchIdleDays: wholeNumber(1, 3650).default(MATCH_IDLE_DAYS),

  existingTable: text(/^[\w.-]{3,255}$/, "a table's name").optional(),
  existingBucket: text(/^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$/, "a bucket's name").optional(),
});

export type Settings = z.infer<typeof SettingsSchema>;

const Stages = z.record(z.string(), z.record(z.string(), z.unknown())).default({});

/** Tells our settings from CDK's own context keys, which all have punctuation in them. */
const isSetting = ([key]: [string, unknown]): boolean => /^\w+$/.test(key);

function describe(issue: z.core.$ZodIssue): string {
  if (issue.code !== 'unrecognized_keys') return `${issue.path.join('.')} ${issue.message}.`;
  return `There is no setting ${issue.keys.join(' or ')}. There are: ${Object.keys(SettingsSchema.shape).join(', ')}.`;
}

/** The operator's own file, which git ignores. It has the shape of `stages` in cdk.json, and may be missing. */
export function readStagesFile(path: string): unknown {
  try {
    return existsSync(path) ? JSON.parse(decodeText(readFileSync(path))) : {};
  } catch (error) {
    throw new SettingsError(`${path} cannot be read: ${(error as Error).message}`);
  }
}

function stagesIn(value: unknown, source: string): z.infer<typeof Stages> {
  const stages = Stages.safeParse(value).data;
  if (!stages) throw new SettingsError(`${source} must look like { "prod": { "apiRate": 50 } }.`);
  return stages;
}

/** An unknown name is refused: a mistyped stage or `existingTable` would otherwise deploy an empty table. */
export function readSettings(context: Record<string, unknown>, stagesFile: unknown = {}): Settings {
  const { stages, stage = DEFAULT_STAGE, ...given } = Object.fromEntries(Object.entries(context).filter(isSetting));
  const [shared, own] = [stagesIn(stages, 'stages'), stagesIn(stagesFile, 'stages.json')];
  const name = String(stage);
  const names = Object.keys({ ...shared, ...own });
  if (!names.includes(name)) {
    throw new SettingsError(
      `There is no stage ${name}. There are: ${names.join(', ') || 'none'}. For a new one, add "${name}": {} to stages.json.`,
    );
  }

  const { data, error } = SettingsSchema.safeParse({ ...shared[name], ...own[name], ...given, stage });
  if (error) throw new SettingsError(error.issues.map(describe).join('\n'));
  if (!data.domainName !== !data.certificateArn) throw new SettingsError('domainName and certificateArn go together.');
  if (data.apiRate === 0 && 'apiRate' in given) {
    throw new SettingsError(
      'The next deploy would undo -c apiRate=0. To close the games until you open them again, run:\n' +
        `  npx cdk deploy GamesStack --exclusively --parameters Access=closed -c stage=${name}`,
    );
  }
  return data;
}
