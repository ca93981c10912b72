/**
 * Estimates what the games have cost this month, from CloudWatch's metrics and the table's size. Where AWS reports no
 * figure, such as how long a WebSocket stayed open, the estimate assumes the dearest case.
 */

import { type CloudWatchClient, type MetricStat, paginateGetMetricData } from '@aws-sdk/client-cloudwatch';
import { DescribeTableCommand, type DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { DAY_SECONDS } from '../../core/time.ts';
import { type ApiUsage, BYTES_PER_REQUEST_UNIT, MAX_SMALL_ANSWER_BYTES } from './usage.ts';

/** The resources whose use is counted. */
export interface Resources {
  httpApiId: string;
  socketApiId: string;
  functions: Record<'api' | 'live', { name: string; logGroup: string }>;
  /** The CloudWatch namespace of the metrics that `usage.ts` logs. */
  usageNamespace: string;
  memoryMb: number;
  tableName: string;
}

/** Dollars, by what they were spent on. */
export type Spending = Record<'requests' | 'sockets' | 'functions' | 'table' | 'storage' | 'uploads', number>;

const KB = 1024;
const GB = KB ** 3;

/** List prices in us-east-1, in dollars for one of each. */
const PRICE = {
  request: 1 / 1e6,
  message: 1 / 1e6,
  connectionMinute: 0.25 / 1e6,
  run: 0.2 / 1e6,
  gbSecond: 13.34 / 1e6,
  writeUnit: 0.625 / 1e6,
  readUnit: 0.125 / 1e6,
  byteSent: 0.09 / GB,
  byteLogged: 0.5 / GB,
  /** The table's storage, including point-in-time recovery. */
  byteStoredForAMonth: 0.45 / GB,
  bucketWrite: 5 / 1e6,
  bucketRead: 0.4 / 1e6,
  byteInBucketForAMonth: 0.023 / GB,
  queueCall: 0.4 / 1e6,
};

/** API Gateway takes a body of up to 10 MB, which is billed as 20 requests. */
const MAX_EXTRA_UNITS_PER_REQUEST = 19;
/** A message to the server can have 128 KB, and is billed once for each 32 KB. */
const MAX_EXTRA_UNITS_PER_MESSAGE = 3;
const MAX_PUSH_BYTES = 16 * KB;
const MAX_CONNECTION_MINUTES = 120;

const JUDGE_GB = 1769 / KB;
/**
 * An upload by link makes four objects: the file, its two results files and its `.read-as.txt`. Each is an event for
 * the judge, and the four runs take half a second in all.
 */
const PRICE_OF_UPLOAD =
  4 * (PRICE.bucketWrite + PRICE.run + 3 * PRICE.queueCall) +
  8 * PRICE.bucketRead +
  (PRICE.writeUnit + 2 * PRICE.readUnit) +
  0.5 * JUDGE_GB * PRICE.gbSecond;
/**
 * This allows the judge a second for each MiB. Each of the two results files is at most 0.7 times the size of the
 * upload, and all three are priced as stored for a month.
 */
const PRICE_OF_UPLOADED_BYTE = (JUDGE_GB * PRICE.gbSecond) / KB ** 2 + (1 + 2 * 0.7) * PRICE.byteInBucketForAMonth;

/** A metric, and the statistic of it that is added up. */
type Series = Pick<MetricStat, 'Metric' | 'Stat'>;

function metric(Namespace: string, MetricName: string, dimensions: Record<string, string>, Stat = 'Sum'): Series {
  const Dimensions = Object.entries(dimensions).map(([Name, Value]) => ({ Name, Value }));
  return { Metric: { Namespace, MetricName, Dimensions }, Stat };
}

/** The metrics to add up, by the name of their total. */
function metricsOf(resources: Resources, indexNames: string[]) {
  const { httpApiId, socketApiId, functions, tableName, usageNamespace } = resources;
  const { api, live } = functions;
  const ofUsage = (figure: keyof ApiUsage): Series[] => [metric(usageNamespace, figure, {})];
  const ofFunction = (name: string, FunctionName: string): Series => metric('AWS/Lambda', name, { FunctionName });
  const ofLog = (LogGroupName: string): Series => metric('AWS/Logs', 'IncomingBytes', { LogGroupName });
  // A table's own metrics leave out its indexes.
  const ofTable = (name: string): Series[] => [
    metric('AWS/DynamoDB', name, { TableName: tableName }),
    ...indexNames.map((index) =>
      metric('AWS/DynamoDB', name, { TableName: tableName, GlobalSecondaryIndexName: index }),
    ),
  ];
  return {
    // The requests that API Gateway passed on. Its `Count` would include those that a closed stage refuses.
    requests: [metric('AWS/ApiGateway', 'IntegrationLatency', { ApiId: httpApiId }, 'SampleCount')],
    apiRuns: [ofFunction('Invocations', api.name)],
    liveCalls: [ofFunction('Invocations', live.name), ofFunction('Throttles', live.name)],
    milliseconds: [ofFunction('Duration', api.name), ofFunction('Duration', live.name)],
    loggedBytes: [ofLog(api.logGroup), ofLog(live.logGroup)],
    httpBytes: [metric('AWS/ApiGateway', 'DataProcessed', { ApiId: httpApiId })],
    messages: [metric('AWS/ApiGateway', 'MessageCount', { ApiId: socketApiId })],
    handshakes: [metric('AWS/ApiGateway', 'ConnectCount', { ApiId: socketApiId })],
    writeUnits: ofTable('ConsumedWriteCapacityUnits'),
    readUnits: ofTable('ConsumedReadCapacityUnits'),
    extraRequestUnits: ofUsage('extraRequestUnits'),
    largeAnswerBytes: ofUsage('largeAnswerBytes'),
    bucketReads: ofUsage('bucketReads'),
    uploads: ofUsage('uploads'),
    uploadedBytes: ofUsage('uploadedBytes'),
  };
}

/** The sum of each list of metrics, from the first of the month to the end of today. Days are those of UTC. */
async function totalsThisMonth<Name extends string>(
  client: CloudWatchClient,
  metrics: Record<Name, Series[]>,
  now: Date,
): Promise<Record<Name, number>> {
  const midnight = (day: number): Date => new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth(), day));
  const MetricDataQueries = Object.entries<Series[]>(metrics).flatMap(([name, list]) =>
    list.map((series, index) => ({ Id: `${name}_${index}`, MetricStat: { ...series, Period: DAY_SECONDS } })),
  );
  const request = { MetricDataQueries, StartTime: midnight(1), EndTime: midnight(now.getUTCDate() + 1) };

  const totals = Object.fromEntries(Object.keys(metrics).map((name) => [name, 0])) as Record<Name, number>;
  for await (const { MetricDataResults = [] } of paginateGetMetricData({ client }, request)) {
    for (const { Id = '', StatusCode, Values = [] } of MetricDataResults) {
      // A metric that could not be read must not pass for one with nothing spent on it.
      if (StatusCode !== 'Complete' && StatusCode !== 'PartialData')
        throw new Error(`CloudWatch answered ${StatusCode} for ${Id}.`);
      for (const value of Values) totals[Id.split('_')[0] as Name] += value;
    }
  }
  return totals;
}

export function daysInMonth(now: Date): number {
  return new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + 1, 0)).getUTCDate();
}

/**
 * AWS does not document whether `httpBytes` includes the bytes that came in, whose transfer is free, or only those that
 * went out. So it is used only as a bound: a lower bound on the billed request units, and an upper bound on the bytes
 * sent.
 */
function priceOfRequests(used: Record<keyof ReturnType<typeof metricsOf>, number>): number {
  const requests = Math.max(used.requests, used.apiRuns);
  // Lambda refuses a body over 6 MB without running the function, so a request that made no run may be of any size.
  const unmeasuredUnits = (requests - used.apiRuns) * MAX_EXTRA_UNITS_PER_REQUEST;
  const units = Math.max(requests + used.extraRequestUnits + unmeasuredUnits, used.httpBytes / BYTES_PER_REQUEST_UNIT);
  const bytesSent = Math.min(used.httpBytes, requests * MAX_SMALL_ANSWER_BYTES + used.largeAnswerBytes);
  return units * PRICE.request + bytesSent * PRICE.byteSent;
}

export async function spendingThisMonth(
  { cloudWatch, dynamoDb }: { cloudWatch: CloudWatchClient; dynamoDb: DynamoDBClient },
  resources: Resources,
  now: Date,
): Promise<Spending> {
  const { Table: table } = await dynamoDb.send(new DescribeTableCommand({ TableName: resources.tableName }));
  const indexes = table?.GlobalSecondaryIndexes ?? [];
  const storedBytes = indexes.reduce((sum, index) => sum + (index.IndexSizeBytes ?? 0), table?.TableSizeBytes ?? 0);
  const indexNames = indexes.flatMap(({ IndexName }) => IndexName ?? []);
  const used = await totalsThisMonth(cloudWatch, metricsOf(resources, indexNames), now);

  // A handshake that a closed stage refused may be in the metric, but it ran no function and opened no connection.
  const connections = Math.min(used.handshakes, used.liveCalls);
  const gbSeconds = (used.milliseconds / 1000) * (resources.memoryMb / KB);
  return {
    requests: priceOfRequests(used),
    sockets:
      used.messages * (PRICE.message + MAX_PUSH_BYTES * PRICE.byteSent) +
      used.liveCalls * MAX_EXTRA_UNITS_PER_MESSAGE * PRICE.message +
      connections * MAX_CONNECTION_MINUTES * PRICE.connectionMinute,
    functions:
      (used.apiRuns + used.liveCalls) * PRICE.run + gbSeconds * PRICE.gbSecond + used.loggedBytes * PRICE.byteLogged,
    table: used.writeUnits * PRICE.writeUnit + used.readUnits * PRICE.readUnit,
    storage: storedBytes * PRICE.byteStoredForAMonth * (now.getUTCDate() / daysInMonth(now)),
    uploads:
      used.uploads * PRICE_OF_UPLOAD +
      used.uploadedBytes * PRICE_OF_UPLOADED_BYTE +
      used.bucketReads * PRICE.bucketRead,
  };
}
