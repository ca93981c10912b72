/** What all the stacks share. */
import { fileURLToPath } from 'node:url';
import { type App, CfnOutput, Stack, Validations } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import type { Settings } from '../settings.ts';

/**
 * The base of every stack. If `part` is `Judge`, `cdk` knows the stack as `JudgeStack` in every stage, and
 * CloudFormation knows it as `game-suite-STAGE-judge`.
 */
export class SuiteStack extends Stack {
  /**
   * A name with the region in it, for dashboards and CloudFront's policies, whose names must be unique across all of an
   * account's regions.
   */
  readonly globalName: string;

  constructor(app: App, part: string, settings: Settings, description: string, { holdsData = false } = {}) {
    const { stage, account, region, disposable } = settings;
    super(app, `${part}Stack`, {
      stackName: `game-suite-${stage}-${part.toLowerCase()}`,
      env: { account, region },
      terminationProtection: holdsData && !disposable,
      description: `Game Suite (${stage}): ${description}`,
      tags: { app: 'game-suite', stage },
    });
    this.globalName = `game-suite-${stage}-${this.region}`;
  }

  protected output(name: string, value: string, description: string): void {
    new CfnOutput(this, name, { value, description });
  }
}

/** Where `npm run build` puts something. */
export function distPath(path: string): string {
  return fileURLToPath(new URL(`../../dist/${path}`, import.meta.url));
}

/** Exempts a construct from rules of cdk-nag's AWS Solutions pack, each for the reason given. */
export function suppressRules(scope: IConstruct, reasons: Record<string, string>): void {
  for (const [rule, reason] of Object.entries(reasons)) {
    Validations.of(scope).acknowledge({ id: `AwsSolutions-${rule}`, reason });
  }
}
