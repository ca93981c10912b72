import { randomUUID } from 'node:crypto';
import { isDiskFull } from '../core/error-code.ts';
import { statusOf } from '../functions/aws/runtime.ts';
import { type JudgeHandler, MAX_RECEIVES } from '../functions/judge/consumer.ts';
import { DISK_FULL_STATUS } from './errors.ts';
import { sqsEvent } from './events.ts';
import { type RequestHandler, readBody } from './http.ts';

interface Message {
  body: string;
  receives: number;
  onDone(): void;
}

const CONCURRENCY = 4;
const TIMEOUT_MS = 15 * 60_000;
const VISIBILITY_SECONDS = 30;

/**
 * Stands in for SQS and its Lambda trigger. It keeps nothing on disk. Instead the bucket records which uploads have
 * been judged, and at the next start it sends all the others again, even those that had used up their tries.
 */
export class Queue {
  readonly #waiting: Message[] = [];
  /** For each message that is being handled, by its receipt handle: the seconds until it is retried if it fails. */
  readonly #retrySeconds = new Map<string, number>();
  #consumer: JudgeHandler | null = null;

  /** Answers ChangeMessageVisibility, which is the only SQS call that the judge makes. */
  readonly endpoint: RequestHandler = async (request, response) => {
    const { ReceiptHandle, VisibilityTimeout } = JSON.parse(String(await readBody(request, 4096)));
    const isKnown =
      request.headers['x-amz-target'] === 'AmazonSQS.ChangeMessageVisibility' && this.#retrySeconds.has(ReceiptHandle);
    if (isKnown) this.#retrySeconds.set(ReceiptHandle, VisibilityTimeout);
    response.writeHead(isKnown ? 200 : 400, { 'content-type': 'application/x-amz-json-1.0' });
    response.end(JSON.stringify(isKnown ? {} : { __type: 'com.amazonaws.sqs#ReceiptHandleIsInvalid' }));
  };

  send(body: string, onDone: () => void): void {
    this.#waiting.push({ body, receives: 0, onDone });
    this.#deliver();
  }

  /** Starts delivering messages to `consumer`. Passing null stops the deliveries. */
  consumeWith(consumer: JudgeHandler | null): void {
    this.#consumer = consumer;
    this.#deliver();
  }

  #deliver(): void {
    while (this.#consumer && this.#retrySeconds.size < CONCURRENCY) {
      const message = this.#waiting.shift();
      if (!message) return;
      void this.#run(this.#consumer, message);
    }
  }

  async #run(consumer: JudgeHandler, message: Message): Promise<void> {
    const receipt = randomUUID();
    this.#retrySeconds.set(receipt, VISIBILITY_SECONDS);
    const deadline = Date.now() + TIMEOUT_MS;
    try {
      await consumer(sqsEvent(message.body, receipt, ++message.receives), {
        getRemainingTimeInMillis: () => deadline - Date.now(),
      });
      message.onDone();
    } catch (error) {
      // A full disk is no fault of the message, so it is tried until there is room.
      if (statusOf(error) === DISK_FULL_STATUS || isDiskFull(error)) message.receives--;
      const retry = (): void => {
        this.#waiting.push(message);
        this.#deliver();
      };
      if (message.receives < MAX_RECEIVES) setTimeout(retry, (this.#retrySeconds.get(receipt) ?? 0) * 1000).unref();
    }
    this.#retrySeconds.delete(receipt);
    this.#deliver();
  }
}
