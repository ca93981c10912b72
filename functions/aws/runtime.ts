/** What every function needs on AWS: its settings, a log, and help with the SDK's errors and time limits. */

/** The environment variables that the stacks give to the functions. */
export type Setting = 'TABLE_NAME' | 'BUCKET_NAME' | 'QUEUE_URL' | 'LIVE_ENDPOINT' | 'MATCH_IDLE_DAYS' | 'CAP_SETTINGS';

export function setting(name: Setting): string {
  const value = process.env[name];
  if (!value) throw new Error(`The environment variable ${name} is not set.`);
  return value;
}

/** The part of Powertools' logger that the functions use. */
export type Log = Record<'info' | 'warn' | 'error', (message: string, details: Record<string, unknown>) => void>;

/** Returns the HTTP status behind an error of the SDK, or undefined if the service did not answer. */
export function statusOf(error: unknown): number | undefined {
  return (error as { $metadata?: { httpStatusCode?: number } } | null)?.$metadata?.httpStatusCode;
}

export function isNamed(error: unknown, name: string): boolean {
  return error instanceof Error && error.name === name;
}

/** The longest wait for a connection, even for a request whose answer may take minutes. */
const CONNECT_MS = 5000;

/** Settings for an SDK client, which by default waits for ever. A request that takes longer than this is retried. */
export function timeouts(milliseconds: number): { requestHandler: Record<string, number | boolean> } {
  return {
    requestHandler: {
      connectionTimeout: Math.min(milliseconds, CONNECT_MS),
      requestTimeout: milliseconds,
      throwOnRequestTimeout: true,
    },
  };
}
