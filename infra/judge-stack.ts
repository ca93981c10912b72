import { type App, Duration, RemovalPolicy, type Stack } from 'aws-cdk-lib';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { Bucket, type IBucket } from 'aws-cdk-lib/aws-s3';
import { StringParameter } from 'aws-cdk-lib/aws-ssm';
import { FOLDERS_TABLE } from '../functions/tables.ts';
import { Handler } from './constructs/handler.ts';
import { Health } from './constructs/health.ts';
import { SuiteStack, suppressRules } from './constructs/suite-stack.ts';
import { tableOf } from './constructs/table.ts';
import { allowFiles, boardsBucket, ownFolderPolicy, uploaderPolicy } from './judge/bucket.ts';
import { monitorJudge } from './judge/health.ts';
import { Uploads } from './judge/uploads.ts';
import type { Settings } from './settings.ts';

const TIMEOUT = Duration.minutes(15);
/** At this size Lambda gives one whole vCPU, which is all that the judge's one thread can use. */
const MEMORY_MB = 1769;

/**
 *     board file -> bucket -> queue -> judge -> results, beside the file
 *                                        `-> table (each folder's newest upload)
 */
export class JudgeStack extends SuiteStack {
  readonly health: Health;
  readonly #bucketParameter: string;

  constructor(app: App, settings: Settings) {
    super(app, 'Judge', settings, 'judges the board files that are put in a bucket', { holdsData: true });

    const bucket = boardsBucket(this, settings);
    this.#bucketParameter = `/game-suite/${settings.stage}/bucket`;
    new StringParameter(this, 'BucketParameter', {
      parameterName: this.#bucketParameter,
      stringValue: bucket.bucketName,
    });
    const uploads = new Uploads(this, 'Uploads', bucket, TIMEOUT);
    const folders = tableOf(this, 'Folders', FOLDERS_TABLE, { removalPolicy: RemovalPolicy.DESTROY });
    suppressRules(folders, {
      DDB3: 'It only orders uploads that overlap; the next upload to a folder rebuilds its item.',
    });

    const judge = new Handler(this, 'Judge', {
      name: 'judge',
      memorySize: MEMORY_MB,
      timeout: TIMEOUT,
      environment: { TABLE_NAME: folders.tableName, QUEUE_URL: uploads.queue.queueUrl },
      logDays: settings.logDays,
    });
    // Each run takes one upload, so that a large or failing file holds up no other.
    judge.function.addEventSource(
      new SqsEventSource(uploads.queue, { batchSize: 1, maxConcurrency: settings.judgeConcurrency }),
    );
    judge.allow(['dynamodb:GetItem', 'dynamodb:PutItem'], folders.tableArn);
    allowFiles(judge.function, bucket);
    suppressRules(judge, { IAM5: 'A board file may have any key in this one bucket.' });

    this.health = new Health(this, settings.alarmEmail);
    monitorJudge(this.health, uploads, judge.function);

    this.output('BucketName', bucket.bucketName, 'Put board files here; results.txt appears beside them');
    this.output('UploadCommand', `aws s3 cp boards.txt ${bucket.s3UrlForObject('my-folder/')}`, 'One way to upload');
    this.output('UploaderPolicyArn', uploaderPolicy(this, bucket).managedPolicyArn, 'For those who may use every file');
    this.output(
      'OwnFolderPolicyArn',
      ownFolderPolicy(this, bucket).managedPolicyArn,
      'For users who may use only their own folder',
    );
    this.output('DeadLetterQueueArn', uploads.deadLetters.queueArn, 'Uploads that could not be judged');
    this.output('JudgeLogGroup', judge.logs.logGroupName, 'A line for each upload');
    this.output('AlarmTopicArn', this.health.topic.topicArn, "Where this stack's alarms go");
  }

  /**
   * Returns the bucket for use in another stack. Its name is passed in an SSM parameter, because CloudFormation cannot
   * change an export that is in use.
   */
  bucketFor(stack: Stack): IBucket {
    stack.addStackDependency(this);
    return Bucket.fromBucketName(
      stack,
      'Boards',
      StringParameter.valueForStringParameter(stack, this.#bucketParameter),
    );
  }
}
