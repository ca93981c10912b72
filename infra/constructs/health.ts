import { Stack } from 'aws-cdk-lib';
import * as cloudwatch from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as sns from 'aws-cdk-lib/aws-sns';
import { EmailSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import { Construct, type IDependable } from 'constructs';

type AlarmMetric = cloudwatch.Metric | cloudwatch.MathExpression;

export interface Graph {
  title: string;
  left: cloudwatch.IMetric[];
  right?: cloudwatch.IMetric[];
}

/** A stack's alarms, the topic that they go to, and its graphs for the dashboard. */
export class Health extends Construct {
  readonly topic: sns.Topic;
  readonly alarmNames: string[] = [];
  readonly graphs: Graph[] = [];

  constructor(scope: Construct, email: string | undefined) {
    super(scope, 'Health');
    // The topic is not encrypted, because CloudWatch cannot use the key that AWS manages, and an alarm's text is no
    // secret.
    this.topic = new sns.Topic(this, 'Topic', { enforceSSL: true });
    this.allowPublishing('cloudwatch.amazonaws.com');
    if (email) this.topic.addSubscription(new EmailSubscription(email));
  }

  /**
   * Lets an AWS service publish to the topic, and returns the policy that says so. Each service needs this, because
   * enforcing TLS replaces the topic's default policy.
   */
  allowPublishing(service: string): IDependable | undefined {
    return this.topic.addToResourcePolicy(
      new iam.PolicyStatement({
        principals: [new iam.ServicePrincipal(service)],
        actions: ['sns:Publish'],
        resources: [this.topic.topicArn],
        conditions: { StringEquals: { 'aws:SourceAccount': Stack.of(this).account } },
      }),
    ).policyDependable;
  }

  /** Adds an alarm that goes off when `metric` reaches `threshold` in one of its periods. */
  alarm(name: string, metric: AlarmMetric, threshold: number, meaning: string): void {
    this.#add(name, metric, meaning, {
      threshold,
      evaluationPeriods: 1,
      // An idle system reports nothing.
      treatMissingData: cloudwatch.TreatMissingData.NOT_BREACHING,
    });
  }

  /** Adds an alarm that goes off when `metric` is zero or missing for several `periods` in a row. */
  alarmOnSilence(name: string, metric: AlarmMetric, periods: number, meaning: string): void {
    this.#add(name, metric, meaning, {
      threshold: 1,
      comparisonOperator: cloudwatch.ComparisonOperator.LESS_THAN_THRESHOLD,
      evaluationPeriods: periods,
      treatMissingData: cloudwatch.TreatMissingData.BREACHING,
    });
  }

  #add(name: string, metric: AlarmMetric, meaning: string, options: cloudwatch.CreateAlarmOptions): void {
    const alarmName = `${Stack.of(this).stackName}-${name}`;
    const alarmDescription = `${meaning} See "${name}" in docs/deploying.md.`;
    metric
      .createAlarm(this, name, { ...options, alarmName, alarmDescription })
      .addAlarmAction(new SnsAction(this.topic));
    this.alarmNames.push(alarmName);
  }
}
