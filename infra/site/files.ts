import { RemovalPolicy, Stack } from 'aws-cdk-lib';
import { type IOrigin, S3OriginAccessControl } from 'aws-cdk-lib/aws-cloudfront';
import { S3BucketOrigin } from 'aws-cdk-lib/aws-cloudfront-origins';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { BucketDeployment, CacheControl, Source } from 'aws-cdk-lib/aws-s3-deployment';
import { Construct } from 'constructs';
import { ASSET_CACHING, ASSETS_FOLDER, PAGE_CACHING } from '../../functions/site.ts';
import { expiringLogs } from '../constructs/handler.ts';
import type { SuiteStack } from '../constructs/suite-stack.ts';
import { distPath, suppressRules } from '../constructs/suite-stack.ts';

/** The name under which CDK adds the function that copies files into a bucket. */
const COPIER = 'Custom::CDKBucketDeployment';

/** The built site, in a bucket that only CloudFront reads. It can be built again, so it goes with the stack. */
export class SiteFiles extends Construct {
  readonly origin: IOrigin;
  readonly #bucket: s3.Bucket;

  constructor(stack: SuiteStack, id: string) {
    super(stack, id);
    this.#bucket = new s3.Bucket(this, 'Bucket', {
      blockPublicAccess: s3.BlockPublicAccess.BLOCK_ALL,
      encryption: s3.BucketEncryption.S3_MANAGED,
      enforceSSL: true,
      removalPolicy: RemovalPolicy.DESTROY,
      autoDeleteObjects: true,
    });
    suppressRules(this.#bucket, { S1: 'It holds only the public site, and only CloudFront reads it.' });
    const originAccessControl = new S3OriginAccessControl(this, 'Access', {
      originAccessControlName: stack.globalName,
    });
    this.origin = S3BucketOrigin.withOriginAccessControl(this.#bucket, { originAccessControl });
  }

  /**
   * Uploads the site. The assets go first, so that no page names one that is missing, and old assets stay for pages
   * that are still open. Every other file is `no-cache`, so the deploy need not wait for a CloudFront invalidation.
   */
  publish(logDays: number): void {
    const common = { destinationBucket: this.#bucket, prune: false, logGroup: expiringLogs(this, logDays) };
    const assets = new BucketDeployment(this, 'Assets', {
      ...common,
      sources: [Source.asset(distPath(`web/${ASSETS_FOLDER}`))],
      destinationKeyPrefix: ASSETS_FOLDER,
      cacheControl: [CacheControl.fromString(ASSET_CACHING)],
    });
    const page = new BucketDeployment(this, 'Page', {
      ...common,
      sources: [Source.asset(distPath('web'), { exclude: [ASSETS_FOLDER] })],
      cacheControl: [CacheControl.fromString(PAGE_CACHING)],
    });
    page.node.addDependency(assets);

    for (const copier of Stack.of(this).node.children.filter(({ node }) => node.id.startsWith(COPIER))) {
      suppressRules(copier, {
        IAM4: "CDK's own function, which runs only during a deploy, logs through the basic policy.",
        IAM5: "CDK grants its own function the site's bucket and the assets' bucket.",
        L1: "CDK chooses its own function's runtime.",
      });
    }
  }
}
