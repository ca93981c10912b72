import { Stack } from 'aws-cdk-lib';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import { AwsCustomResource, AwsCustomResourcePolicy, PhysicalResourceId } from 'aws-cdk-lib/custom-resources';
import { Construct } from 'constructs';
import { SITE_ADDRESS_KEY } from '../../functions/links/record.ts';
import { expiringLogs } from '../constructs/handler.ts';
import { suppressRules } from '../constructs/suite-stack.ts';

/** The name under which CDK adds the function that makes the call. */
const CALLER = `AWS${AwsCustomResource.PROVIDER_FUNCTION_UUID.replaceAll('-', '')}`;

/**
 * Writes the site's address into the judge's bucket. `game-suite link` needs that address, and a teacher may have
 * access to nothing but the bucket.
 */
export class SiteAddress extends Construct {
  constructor(scope: Construct, bucket: IBucket, url: string, logDays: number) {
    super(scope, 'Address');
    new AwsCustomResource(this, 'Write', {
      onUpdate: {
        service: 'S3',
        action: 'putObject',
        parameters: { Bucket: bucket.bucketName, Key: SITE_ADDRESS_KEY, Body: url },
        physicalResourceId: PhysicalResourceId.of(SITE_ADDRESS_KEY),
      },
      policy: AwsCustomResourcePolicy.fromSdkCalls({ resources: [bucket.arnForObjects(SITE_ADDRESS_KEY)] }),
      installLatestAwsSdk: false,
      logGroup: expiringLogs(this, logDays),
    });
    suppressRules(Stack.of(this).node.findChild(CALLER), {
      IAM4: "CDK's own function, which runs only during a deploy, logs through the basic policy.",
      L1: "CDK chooses its own function's runtime.",
    });
  }
}
