import { Duration, RemovalPolicy } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as s3 from 'aws-cdk-lib/aws-s3';
import type { Construct } from 'constructs';
import { READING_SUFFIX, RESULTS_NAME } from '../../core/files/results-names.ts';
import { HOME_FOLDER } from '../../functions/judge/names.ts';
import { RECORD_PREFIX, SITE_ADDRESS_KEY } from '../../functions/links/record.ts';
import type { Handler } from '../constructs/handler.ts';
import { suppressRules } from '../constructs/suite-stack.ts';
import type { Settings } from '../settings.ts';

/** `s3:PutObject` covers every step of a multipart upload except aborting it. */
const READ_AND_WRITE = ['s3:GetObject', 's3:PutObject', 's3:AbortMultipartUpload'];

/** Board files and their results. It outlives the stack, unless the stack's very first deploy rolls back. */
export function boardsBucket(scope: Construct, { existingBucket, oldVersionDays }: Settings): s3.IBucket {
  if (existingBucket) return s3.Bucket.fromBucketName(scope, 'Boards', existingBucket);

  const removalPolicy = RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE;
  const bucket = new s3.Bucket(scope, 'Boards', {
    blockPublicAccess: s3.BlockPublicAccess.BLOCK_ALL,
    encryption: s3.BucketEncryption.S3_MANAGED,
    enforceSSL: true,
    versioned: true,
    lifecycleRules: [
      {
        noncurrentVersionExpiration: Duration.days(oldVersionDays),
        expiredObjectDeleteMarker: true,
        abortIncompleteMultipartUploadAfter: Duration.days(1),
      },
    ],
    removalPolicy,
  });
  // The policy that insists on TLS must outlive the stack too.
  bucket.policy?.applyRemovalPolicy(removalPolicy);
  suppressRules(bucket, {
    S1: 'Only IAM principals reach it, versions keep every write, and the judge logs every upload.',
  });
  return bucket;
}

/** Lets `grantee` read and write any key. `more` names further actions on objects. */
export function allowFiles(grantee: iam.IGrantable, bucket: s3.IBucket, more: string[] = []): void {
  iam.Grant.addToPrincipal({
    grantee,
    actions: [...READ_AND_WRITE, ...more],
    resourceArns: [bucket.arnForObjects('*')],
  });
  // Without `s3:ListBucket`, a missing key answers 403 instead of 404.
  iam.Grant.addToPrincipal({ grantee, actions: ['s3:ListBucket'], resourceArns: [bucket.bucketArn] });
}

/** What the API needs for upload links. It can add files, but it can read no board file, and delete nothing. */
export function allowLinks(api: Handler, bucket: s3.IBucket): void {
  api.allow(['s3:PutObject'], bucket.arnForObjects('*/*'));
  const readable = [`${RECORD_PREFIX}*`, `*${RESULTS_NAME}`, `*${READING_SUFFIX}`];
  api.allow(['s3:GetObject'], ...readable.map((name) => bucket.arnForObjects(`*/${name}`)));
  // Without `s3:ListBucket`, a missing key answers 403 instead of 404.
  api.allow(['s3:ListBucket'], bucket.bucketArn);
  suppressRules(api, { IAM5: 'An upload link may be for any folder of this one bucket.' });
}

/** What `game-suite submit`, `link`, `smoke` and `aws s3 cp/ls/rm` need. Old versions stay out of reach. */
export function uploaderPolicy(scope: Construct, bucket: s3.IBucket): iam.ManagedPolicy {
  const policy = new iam.ManagedPolicy(scope, 'Uploader', { description: 'Upload board files and read their results' });
  allowFiles(policy, bucket, ['s3:DeleteObject']);
  suppressRules(policy, { IAM5: 'A board file may have any key in this one bucket.' });
  return policy;
}

/**
 * Grants what `uploaderPolicy` does, but only in an IAM user's own folder, whose name IAM fills in for each request.
 * People who share a role get no folder: only a session name tells them apart, and they choose that themselves.
 */
export function ownFolderPolicy(scope: Construct, bucket: s3.IBucket): iam.ManagedPolicy {
  const ownKeys = `${HOME_FOLDER}/\${aws:username}/*`;
  // A change of its description would replace the policy, and leave everyone attached to the old one.
  const policy = new iam.ManagedPolicy(scope, 'OwnFolder', {
    description: 'Upload board files and read their results, in your own folder only',
    statements: [
      new iam.PolicyStatement({
        actions: [...READ_AND_WRITE, 's3:DeleteObject'],
        resources: [bucket.arnForObjects(ownKeys)],
      }),
      new iam.PolicyStatement({ actions: ['s3:GetObject'], resources: [bucket.arnForObjects(SITE_ADDRESS_KEY)] }),
      new iam.PolicyStatement({
        actions: ['s3:ListBucket'],
        resources: [bucket.bucketArn],
        conditions: { StringLike: { 's3:prefix': ownKeys } },
      }),
    ],
  });
  suppressRules(policy, { IAM5: "A board file may have any key in its owner's folder." });
  return policy;
}
