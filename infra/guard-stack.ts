import type { App, Stack } from 'aws-cdk-lib';
import { StringParameter } from 'aws-cdk-lib/aws-ssm';
import { SuiteStack } from './constructs/suite-stack.ts';
import type { Settings } from './settings.ts';

/**
 * Stops a deploy from which `existingTable` or `existingBucket` has been dropped by mistake. That deploy would make an
 * empty table or bucket, and switch to it.
 *
 * While the setting is there, the guarded stack exports a value, and this stack imports it. Once the setting is gone,
 * CDK leaves this stack deployed, and CloudFormation refuses to remove an export that is in use. Its message quotes the
 * export's name, which is why that name says what is missing.
 */
export class GuardStack extends SuiteStack {
  constructor(app: App, settings: Settings, setting: 'existingTable' | 'existingBucket', guarded: Stack) {
    const part = setting === 'existingTable' ? 'TableGuard' : 'BucketGuard';
    super(app, part, settings, `stops a deploy from which ${setting} has been dropped`);
    const stringValue = guarded.exportValue(setting, { name: `${guarded.stackName}-needs-the-setting-${setting}` });
    new StringParameter(this, 'Import', { stringValue });
    this.addStackDependency(guarded);
  }
}
