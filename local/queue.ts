import { randomUUID } from 'node:crypto';
import { statusOf } from '../functions/aws/runtime.ts';
import { type JudgeHandler, MAX_RECEIVES } from '../functions/judge/consumer.ts';
import { DISK_FULL_STATUS, isDiskFull } from './errors.ts';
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
 * SQS and its Lambda trigger. It keeps nothing on disk: the bucket remembers which uploads are done,
 * and sends the others again at the next start, those that used up their receives included.
 */
export class Queue {
  readonly #waiting: Message[] = [];
  /** The messages being handled, by receipt handle, each with the seconds until its retry if it fails. */
  readonly #visibility = new Map<string, number>();
  #consumer: JudgeHandler | null = null;

  /** The one SQS call that the judge makes, ChangeMessageVisibility. */
  readonly endpoint: RequestHandler = async (request, response) => {
    const { ReceiptHandle, VisibilityTimeout } = JSON.parse(String(await readBody(request, 4096)));
    const isKnown =
      request.headers['x-amz-target'] === 'AmazonSQS.ChangeMessageVisibility' && this.#visibility.has(ReceiptHandle);
    if (isKnown) this.#visibility.set(ReceiptHandle, VisibilityTimeout);
    response.writeHead(isKnown ? 200 : 400, { 'content-type': 'application/x-amz-json-1.0' });
    response.end(JSON.stringify(isKnown ? {} : { __type: 'com.amazonaws.sqs#ReceiptHandleIsInvalid' }));
  };

  send(body: string, onDone: () => void): void {
    this.#waiting.push({ body, receives: 0, onDone });
    this.#deliver();
  }

  /** Null stops further deliveries. */
  consumeWith(consumer: JudgeHandler | null): void {
    this.#consumer = consumer;
    this.#deliver();
  }

  #deliver(): void {
    while (this.#consumer && this.#visibility.size < CONCURRENCY) {
      const message = this.#waiting.shift();
      if (!message) return;
      void this.#run(this.#consumer, message);
    }
  }

  async #run(consumer: JudgeHandler, message: Message): Promise<void> {
    const receipt = randomUUID();
    this.#visibility.set(receipt, VISIBILITY_SECONDS);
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
      if (message.receives < MAX_RECEIVES) setTimeout(retry, (this.#visibility.get(receipt) ?? 0) * 1000).unref();
    }
    this.#visibility.delete(receipt);
    this.#deliver();
  }
}
