/**
 * Measures the costs of the API's requests that AWS's own metrics do not show. The API logs each figure, a metric
 * filter adds it up, and the spending cap prices the totals. An ordinary request has no such costs, and logs nothing.
 */
import type { PutObjectCommandInput, S3Client } from '@aws-sdk/client-s3';

const KB = 1024;
/** API Gateway bills a request once for each 512 KB of it, or part of that. */
export const BYTES_PER_REQUEST_UNIT = 512 * KB;
/** Up to this size an answer is not measured. */
export const MAX_SMALL_ANSWER_BYTES = 4 * KB;

export const USAGE_FIGURES = [
  'extraRequestUnits',
  'largeAnswerBytes',
  'bucketReads',
  'uploads',
  'uploadedBytes',
] as const;
export type ApiUsage = Partial<Record<(typeof USAGE_FIGURES)[number], number>>;

/** A request or an answer, as Lambda has it. */
interface Message {
  body?: string | null | undefined;
  isBase64Encoded?: boolean | undefined;
}

export function sizeOf({ body, isBase64Encoded }: Message): number {
  return Buffer.byteLength(body ?? '', isBase64Encoded ? 'base64' : 'utf8');
}

export class UsageMeter {
  #usage: ApiUsage = {};

  /** Counts the calls that `s3` makes from now on. */
  watch(s3: S3Client): void {
    s3.middlewareStack.add((next) => (call) => {
      const { Body } = call.input as PutObjectCommandInput;
      if (Body instanceof Uint8Array) {
        this.#add('uploads', 1);
        this.#add('uploadedBytes', Body.length);
      } else this.#add('bucketReads', 1);
      return next(call);
    });
  }

  countRequest(requestBytes: number, answerBytes: number): void {
    this.#add('extraRequestUnits', Math.ceil(requestBytes / BYTES_PER_REQUEST_UNIT) - 1);
    if (answerBytes > MAX_SMALL_ANSWER_BYTES) this.#add('largeAnswerBytes', answerBytes);
  }

  /** Returns what has been counted since the last call, or null if nothing has, and starts again from zero. */
  take(): ApiUsage | null {
    const usage = this.#usage;
    this.#usage = {};
    return Object.keys(usage).length > 0 ? usage : null;
  }

  #add(figure: keyof ApiUsage, amount: number): void {
    if (amount > 0) this.#usage[figure] = (this.#usage[figure] ?? 0) + amount;
  }
}
