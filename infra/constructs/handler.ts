import { type Duration, RemovalPolicy } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import * as logs from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import type { Setting } from '../../functions/aws/runtime.ts';
import { distPath, suppressRules } from './suite-stack.ts';

export interface HandlerProps {
  /** The name of the function's folder in `functions/`. */
  name: 'judge' | 'api' | 'live' | 'cap';
  memorySize: number;
  timeout: Duration;
  environment: Partial<Record<Setting, string>>;
  logDays: number;
}

export function expiringLogs(scope: Construct, days: number): logs.LogGroup {
  return new logs.LogGroup(scope, 'Logs', { retention: days, removalPolicy: RemovalPolicy.DESTROY });
}

/** One of our functions. It may write its own log, and nothing else until it is allowed to. */
export class Handler extends Construct {
  readonly function: lambda.Function;
  readonly logs: logs.LogGroup;

  constructor(scope: Construct, id: string, { name, memorySize, timeout, environment, logDays }: HandlerProps) {
    super(scope, id);
    this.logs = expiringLogs(this, logDays);
    // No concurrency is reserved. A new account may be limited to 10 runs at once, and any reservation then fails the
    // deploy.
    this.function = new lambda.Function(this, 'Function', {
      description: `Game Suite: ${name}`,
      code: lambda.Code.fromAsset(distPath(`functions/${name}`)),
      handler: 'index.handler',
      runtime: lambda.Runtime.NODEJS_24_X,
      architecture: lambda.Architecture.ARM_64,
      memorySize,
      timeout,
      environment,
      // The default role may write to every log in the account.
      role: new iam.Role(this, 'Role', { assumedBy: new iam.ServicePrincipal('lambda.amazonaws.com') }),
      logGroup: this.logs,
      loggingFormat: lambda.LoggingFormat.JSON,
      // Lambda's lines for each successful run would be nearly all of the log, and are in the metrics already.
      systemLogLevelV2: lambda.SystemLogLevel.WARN,
    });
    this.logs.grantWrite(this.function);
    suppressRules(this.function, { L1: 'It is the Node that `npm run test:conformance` runs the bundles on.' });
  }

  /** Actions are listed one by one, since CDK's `grantReadWrite` and the like add some that we never call. */
  allow(actions: string[], ...resources: string[]): void {
    this.function.addToRolePolicy(new iam.PolicyStatement({ actions, resources }));
  }
}
