import { type App, CfnCondition, Fn, Validations } from 'aws-cdk-lib';
import {
  Alarm,
  AlarmStatusWidget,
  type CfnDashboard,
  Dashboard,
  GRID_WIDTH,
  GraphWidget,
} from 'aws-cdk-lib/aws-cloudwatch';
import type { Health } from './constructs/health.ts';
import { SuiteStack } from './constructs/suite-stack.ts';
import type { Settings } from './settings.ts';

/**
 * The dashboard shows every alarm, and then a row of graphs for each stack. It has a stack of its own, so that the
 * others need not refer to each other.
 */
export class DashboardStack extends SuiteStack {
  constructor(app: App, settings: Settings, rows: Health[]) {
    super(app, 'Dashboard', settings, 'the dashboard');

    // Alarms are found by name. A reference across stacks would stop a later release from removing one.
    const alarms = rows.flatMap((row) => row.alarmNames).map((name) => Alarm.fromAlarmName(this, name, name));
    const dashboard = new Dashboard(this, 'Dashboard', {
      dashboardName: this.globalName,
      widgets: [
        [new AlarmStatusWidget({ title: 'Alarms', alarms, width: GRID_WIDTH })],
        ...rows.map(({ graphs }) =>
          graphs.map((graph) => new GraphWidget({ ...graph, width: GRID_WIDTH / graphs.length })),
        ),
      ],
    });

    if (settings.dashboard) {
      const page = `https://console.aws.amazon.com/cloudwatch/home?region=${this.region}#dashboards:name=${this.globalName}`;
      this.output('DashboardUrl', page, 'Alarms and graphs');
    } else this.#switchOff(dashboard);
  }

  /**
   * The dashboard stays in the template, under a condition that is never true. Without its references, the other stacks
   * would drop their exports while a deployed dashboard still imports them, and CloudFormation would refuse the deploy.
   */
  #switchOff(dashboard: Dashboard): void {
    const never = new CfnCondition(this, 'Never', { expression: Fn.conditionEquals(true, false) });
    (dashboard.node.defaultChild as CfnDashboard).cfnOptions.condition = never;
    Validations.of(this).acknowledge({ id: 'CloudFormation-Validate::W8003', reason: 'It is meant to be false.' });
  }
}
