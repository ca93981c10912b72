import { Annotations, Duration, Stack } from 'aws-cdk-lib';
import { CfnBudget } from 'aws-cdk-lib/aws-budgets';
import { MathExpression } from 'aws-cdk-lib/aws-cloudwatch';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import { Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import { FilterPattern } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import type { CapSettings } from '../../functions/cap/handler.ts';
import { USAGE_FIGURES } from '../../functions/cap/usage.ts';
import { Handler } from '../constructs/handler.ts';
import type { Health } from '../constructs/health.ts';
import { suppressRules } from '../constructs/suite-stack.ts';
import type { Settings } from '../settings.ts';
import type { ClosingSwitch } from './closing.ts';
import type { GamesParts } from './health.ts';

const INTERVAL = Duration.minutes(5);
const MAX_MISSED_RUNS = 4;

/** In any other region CloudFormation does not know `AWS::Budgets::Budget`, and refuses the whole template. */
export const REGIONS_WITH_BUDGETS = [
  ...['us-east-1', 'us-east-2', 'us-west-1', 'us-west-2', 'ca-central-1', 'sa-east-1'],
  ...['eu-central-1', 'eu-west-1', 'eu-west-2', 'eu-west-3'],
  ...['ap-northeast-1', 'ap-northeast-2', 'ap-south-1', 'ap-southeast-1', 'ap-southeast-2'],
];

export interface CapProps extends GamesParts {
  table: ITable;
  closing: ClosingSwitch;
  memoryMb: number;
  health: Health;
}

/**
 * The function that closes the games when they have cost too much. It is there even when the cap is off, because a
 * deploy does not undo its changes: without it, games that were closed at that moment would stay closed.
 */
export class SpendingCap extends Construct {
  readonly handler: Handler;

  constructor(scope: Construct, { dailyBudget, logDays }: Settings, props: CapProps) {
    super(scope, 'Cap');
    const { http, sockets, api, live, table, closing, memoryMb, health } = props;
    const stack = Stack.of(this);
    const stages = [http.openStage, sockets.openStage];
    const namesOf = ({ function: { functionName }, logs }: Handler) => ({
      name: functionName,
      logGroup: logs.logGroupName,
    });
    const settings: CapSettings = {
      stackName: stack.stackName,
      dailyBudget,
      access: closing.position,
      stages,
      resources: {
        httpApiId: http.openStage.apiId,
        socketApiId: sockets.openStage.apiId,
        functions: { api: namesOf(api), live: namesOf(live) },
        usageNamespace: stack.stackName,
        memoryMb,
        tableName: table.tableName,
      },
      topicArn: health.topic.topicArn,
    };

    for (const metricName of USAGE_FIGURES) {
      const metricValue = `$.${metricName}`;
      const filterPattern = FilterPattern.numberValue(metricValue, '>', 0);
      api.logs.addMetricFilter(metricName, {
        metricNamespace: stack.stackName,
        metricName,
        metricValue,
        filterPattern,
      });
    }

    this.handler = new Handler(this, 'Watcher', {
      name: 'cap',
      memorySize: 256,
      timeout: Duration.minutes(2),
      environment: { CAP_SETTINGS: stack.toJsonString(settings) },
      logDays,
    });
    // A run that came late would decide by an old date, and the next run does the same work anyway.
    this.handler.function.configureAsyncInvoke({ retryAttempts: 0, maxEventAge: INTERVAL });
    new Rule(this, 'Schedule', {
      schedule: Schedule.rate(INTERVAL),
      targets: [new LambdaFunction(this.handler.function, { maxEventAge: INTERVAL })],
    });

    // The ARN is the request's path, in which the SDK writes `$default` as `%24default`. Both spellings are allowed.
    const stageArns = stages.flatMap(({ apiId, name }) =>
      [...new Set([name, encodeURIComponent(name)])].map(
        (spelling) => `arn:${stack.partition}:apigateway:${stack.region}::/apis/${apiId}/stages/${spelling}`,
      ),
    );
    this.handler.allow(['apigateway:GET', 'apigateway:PATCH'], ...stageArns);
    this.handler.allow(['dynamodb:DescribeTable'], table.tableArn);
    this.handler.allow(['sns:Publish'], health.topic.topicArn);
    this.handler.allow(['cloudwatch:GetMetricData'], '*');
    suppressRules(this.handler, { IAM5: 'CloudWatch cannot limit which metrics are read.' });

    const goodRuns = new MathExpression({
      expression: 'runs - FILL(failures, 0)',
      usingMetrics: { runs: this.handler.function.metricInvocations(), failures: this.handler.function.metricErrors() },
      period: INTERVAL,
    });
    const silence = `${INTERVAL.toMinutes() * MAX_MISSED_RUNS} minutes`;
    health.alarmOnSilence('cap-silent', goodRuns, MAX_MISSED_RUNS, `The spending cap has not run well for ${silence}.`);
  }
}

/** Mails the operator when the whole account's month passes `accountBudget`, whatever it was spent on. */
export function addAccountBudget(scope: Construct, { accountBudget }: Settings, health: Health, region?: string): void {
  if (accountBudget === 'off') return;
  if (region && !REGIONS_WITH_BUDGETS.includes(region)) {
    Annotations.of(scope).addInfo(
      `CloudFormation cannot make an AWS Budget in ${region}. Make one by hand: see "The spending cap" in docs/deploying.md.`,
    );
    return;
  }
  const mayPublish = health.allowPublishing('budgets.amazonaws.com');
  // The budget has no name. A change can make CloudFormation replace it, which fails if the old and the new one have
  // the same name.
  const budget = new CfnBudget(scope, 'AccountBudget', {
    budget: {
      budgetType: 'COST',
      timeUnit: 'MONTHLY',
      budgetLimit: { amount: accountBudget, unit: 'USD' },
      // A new account's credits would hide the spending until they were used up.
      costTypes: { includeCredit: false, includeRefund: false },
    },
    notificationsWithSubscribers: [
      {
        notification: { notificationType: 'ACTUAL', comparisonOperator: 'GREATER_THAN', threshold: 100 },
        subscribers: [{ subscriptionType: 'SNS', address: health.topic.topicArn }],
      },
    ],
  });
  if (mayPublish) budget.node.addDependency(mayPublish);
}
