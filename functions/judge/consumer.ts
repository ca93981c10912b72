/** Takes S3's upload events from the SQS queue and judges each upload. It decides what happens after a failure. */
import type { S3Client } from '@aws-sdk/client-s3';
import { ChangeMessageVisibilityCommand, type SQSClient } from '@aws-sdk/client-sqs';
import type { Context, S3Event, SQSEvent, SQSRecord } from 'aws-lambda';
import type { Log } from '../aws/runtime.ts';
import type { Table } from '../aws/table.ts';
import { Bucket } from './bucket.ts';
import { Folders, type UploadEvent } from './folders.ts';
import { isBoardFile } from './names.ts';
import { giveUp, judgeUpload } from './upload.ts';

export interface JudgeParts {
  s3: S3Client;
  sqs: SQSClient;
  queueUrl: string;
  table: Table;
  log: Log;
}

export type JudgeHandler = (event: SQSEvent, context: Pick<Context, 'getRemainingTimeInMillis'>) => Promise<void>;

/** How many times the queue delivers a message before it moves that message to the dead-letter queue. */
export const MAX_RECEIVES = 3;
/** A failed message is retried this soon. Otherwise it would wait for the queue's long visibility timeout. */
const RETRY_SECONDS = 5;
/** Judging stops this long before Lambda would stop the run, which leaves time to write an error. */
const RESERVE_MS = 30_000;

function uploadsIn({ body }: SQSRecord): (UploadEvent & { bucket: string })[] {
  // The test event that S3 sends when it is wired up has no records.
  const { Records = [] } = JSON.parse(body) as Partial<S3Event>;
  return Records.filter(({ eventName }) => eventName.startsWith('ObjectCreated:'))
    .map(({ s3, eventTime }) => ({
      bucket: s3.bucket.name,
      key: decodeURIComponent(s3.object.key.replaceAll('+', ' ')),
      time: new Date(eventTime).toISOString(),
    }))
    .filter(({ key }) => isBoardFile(key));
}

export function createJudgeHandler({ s3, sqs, queueUrl, table, log }: JudgeParts): JudgeHandler {
  const folders = new Folders(table);

  function retrySoon({ receiptHandle }: SQSRecord): Promise<unknown> {
    const input = { QueueUrl: queueUrl, ReceiptHandle: receiptHandle, VisibilityTimeout: RETRY_SECONDS };
    return sqs.send(new ChangeMessageVisibilityCommand(input));
  }

  return async ({ Records }, context) => {
    const deadline = AbortSignal.timeout(Math.max(context.getRemainingTimeInMillis() - RESERVE_MS, 1000));
    for (const message of Records) {
      for (const upload of uploadsIn(message)) {
        const dependencies = { bucket: new Bucket(s3, upload.bucket), folders, log };
        try {
          await judgeUpload(dependencies, upload, deadline);
        } catch (error) {
          const receives = Number(message.attributes.ApproximateReceiveCount);
          log.error('Judging failed', { key: upload.key, receives, error });
          const logAs = (what: string) => (cause: unknown) => log.error(what, { key: upload.key, error: cause });
          if (receives >= MAX_RECEIVES) {
            await giveUp(dependencies, upload).catch(logAs('The failure could not be written'));
          }
          await retrySoon(message).catch(logAs('The retry could not be brought forward'));
          throw error;
        }
      }
    }
  };
}
