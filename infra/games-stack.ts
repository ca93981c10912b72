import { type App, Duration } from 'aws-cdk-lib';
import { Handler } from './constructs/handler.ts';
import { Health } from './constructs/health.ts';
import { SuiteStack } from './constructs/suite-stack.ts';
import { addAccountBudget, SpendingCap } from './games/cap.ts';
import { ClosingSwitch } from './games/closing.ts';
import { HttpGateway, LiveGateway } from './games/gateways.ts';
import { monitorGames } from './games/health.ts';
import { allowIndexes, allowItems, backupPolicy, gamesTable } from './games/table.ts';
import { allowLinks } from './judge/bucket.ts';
import type { JudgeStack } from './judge-stack.ts';
import type { Settings } from './settings.ts';

/**
 * This is long enough for an AWS call that uses all its retries, and less than the 29 seconds that API Gateway waits.
 */
const TIMEOUT = Duration.seconds(20);
/** Lambda gives CPU in proportion to memory, so this is set for quick cold starts. */
const MEMORY_MB = 1024;

export interface GamesHosts {
  api: string;
  live: string;
}

/**
 *                       ,-> the judge's bucket (upload links)
 *     HTTP API ------> api  -+-> table
 *     WebSocket API -> live -+
 *           ^----- pushes ---'
 *
 *     every five minutes -> cap -> opens or closes both APIs
 */
export class GamesStack extends SuiteStack {
  readonly hosts: GamesHosts;
  readonly health: Health;

  constructor(app: App, settings: Settings, judge: JudgeStack, region?: string) {
    super(app, 'Games', settings, 'matches, saves and profiles', { holdsData: true });

    const table = gamesTable(this, settings);
    const bucket = judge.bucketFor(this);
    const closing = new ClosingSwitch(this);
    const sockets = new LiveGateway(this, 'Sockets', settings.apiRate === 0 ? 0 : settings.liveRate, closing);

    const common = { memorySize: MEMORY_MB, timeout: TIMEOUT, logDays: settings.logDays };
    const environment = { TABLE_NAME: table.tableName, LIVE_ENDPOINT: sockets.stage.callbackUrl };
    const live = new Handler(this, 'Live', { ...common, name: 'live', environment });
    const api = new Handler(this, 'Api', {
      ...common,
      name: 'api',
      environment: { ...environment, BUCKET_NAME: bucket.bucketName, MATCH_IDLE_DAYS: String(settings.matchIdleDays) },
    });
    for (const handler of [api, live]) {
      allowItems(handler, table);
      sockets.allowPushes(handler);
    }
    allowIndexes(api, table);
    allowLinks(api, bucket);
    // The API counts each link's uploads with an update in place.
    api.allow(['dynamodb:UpdateItem'], table.tableArn);

    const http = new HttpGateway(this, 'Http', api, settings.apiRate, closing);
    sockets.routeTo(live);
    this.hosts = { api: http.host, live: sockets.host };

    this.health = new Health(this, settings.alarmEmail);
    const parts = { http, sockets, api, live };
    monitorGames(this.health, parts, settings.alarmRequestsPerHour);
    const cap = new SpendingCap(this, settings, { ...parts, table, closing, memoryMb: MEMORY_MB, health: this.health });
    addAccountBudget(this, settings, this.health, region);

    this.output('TableName', table.tableName, 'Everything that visitors have stored');
    this.output('BackupPolicyArn', backupPolicy(this, table).managedPolicyArn, 'For backup and restore');
    this.output('ApiLogGroup', api.logs.logGroupName, 'Failed requests and pushes');
    this.output('LiveLogGroup', live.logs.logGroupName, 'Failed subscriptions');
    this.output('CapLogGroup', cap.handler.logs.logGroupName, "The month's estimated cost, every five minutes");
    this.output('AlarmTopicArn', this.health.topic.topicArn, "Where this stack's alarms go");
  }
}
