import { Duration, Stack } from 'aws-cdk-lib';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { SqsDestination } from 'aws-cdk-lib/aws-s3-notifications';
import * as sqs from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { MAX_RECEIVES } from '../../functions/judge/consumer.ts';
import { suppressRules } from '../constructs/suite-stack.ts';

/** The name under which CDK adds the function that sets a bucket's notifications. */
const NOTIFICATIONS_HANDLER = 'BucketNotificationsHandler';

/**
 * A queue with a message for each new object in a bucket, and a dead-letter queue for the messages that keep failing.
 */
export class Uploads extends Construct {
  readonly queue: sqs.Queue;
  readonly deadLetters: sqs.Queue;

  constructor(scope: Construct, id: string, bucket: s3.IBucket, consumerTimeout: Duration) {
    super(scope, id);
    // S3 cannot send to a queue that is encrypted with the KMS key that AWS manages.
    const common = { encryption: sqs.QueueEncryption.SQS_MANAGED, enforceSSL: true };
    // Retention counts from when a message was first sent, so this must be longer than the main queue's four days.
    this.deadLetters = new sqs.Queue(this, 'DeadLetters', { ...common, retentionPeriod: Duration.days(14) });
    this.queue = new sqs.Queue(this, 'Queue', {
      ...common,
      // AWS advises six times the function's timeout, but that would delay the dead-letter alarm by hours.
      visibilityTimeout: consumerTimeout.plus(Duration.seconds(30)),
      deadLetterQueue: { queue: this.deadLetters, maxReceiveCount: MAX_RECEIVES },
    });
    // An S3 event filter cannot exclude keys, so the judge's own results come through too. The judge drops them by
    // name.
    bucket.addEventNotification(s3.EventType.OBJECT_CREATED, new SqsDestination(this.queue));

    const handlers = Stack.of(this).node.children.filter(({ node }) => node.id.startsWith(NOTIFICATIONS_HANDLER));
    for (const handler of handlers) {
      suppressRules(handler, {
        IAM4: "CDK's own function, which runs only during a deploy, logs through the basic policy.",
      });
    }
  }
}
