/**
 * The AWS account as the spending cap sees it, over simulated time: the two stages, CloudWatch's metrics, the table's
 * size and the operator's mail. It also keeps the true bill, from prices and sums that owe nothing to the cap's own.
 */
import { json, text } from 'node:stream/consumers';
import { UsageMeter } from '../../../functions/cap/usage.ts';
import { listen, serverFor } from '../../../local/http.ts';
import { SCALE } from '../../support/seeds.ts';
import { startFunction } from './resources.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const KB = 1024;
const GB = KB ** 3;

/** What one call uses, unless its description says otherwise. */
const NOTHING = {
  ms: 0,
  bytesIn: 0,
  bytesOut: 0,
  pushes: 0,
  pushBytes: 0,
  reads: 0,
  writes: 0,
  indexWrites: 0,
  stores: 0,
  logs: 0,
  bucketReads: 0,
  /** 1 if its body is put in the bucket and judged. */
  uploads: 0,
};

/** Lambda refuses a larger body, and runs nothing. */
const reachesFunction = ({ bytesIn }) => bytesIn <= 6 * KB * KB;

/** In millionths of a dollar: four writes, eight reads, four runs of the judge with their queue and table. */
function priceOfUpload(bytes) {
  const judgeSeconds = 0.3 + (bytes / GB) * 30;
  return 4 * 5 + 8 * 0.4 + 12 * 0.4 + 4 * 0.2 + 0.875 + judgeSeconds * (1769 / 1024) * 13.3334;
}

/** In dollars. `call` also says how many `units` API Gateway bills for it, and for how many `minutes` it stays open. */
function priceOf({ units, minutes = 0, ...call }, memoryMb) {
  const millionths =
    (units ?? Math.max(Math.ceil(call.bytesIn / (512 * KB)), 1)) +
    call.bucketReads * 0.4 +
    call.uploads * priceOfUpload(call.bytesIn) +
    call.pushes +
    minutes * 0.25 +
    Number(reachesFunction(call)) * 0.2 +
    (call.ms / 1000) * (memoryMb / 1024) * 13.3334 +
    (call.writes + call.indexWrites) * 0.625 +
    call.reads * 0.125;
  return millionths / 1e6 + ((call.bytesOut + call.pushes * call.pushBytes) * 0.09 + call.logs * 0.5) / GB;
}

/** What a line of a function's log adds to each metric, by the metric filters of the template. */
export function metricsFromLog(stack, { LoggingConfig }, line) {
  const filters = stack
    .all('AWS::Logs::MetricFilter')
    .filter(({ LogGroupName }) => LogGroupName === LoggingConfig.LogGroup);
  return filters.flatMap(({ FilterPattern, MetricTransformations: [{ MetricNamespace, MetricName, MetricValue }] }) => {
    const field = /^\{ \$\.(\w+) > 0 \}$/.exec(FilterPattern)?.[1];
    return line[field] > 0 ? { namespace: MetricNamespace, name: MetricName, value: line[MetricValue.slice(2)] } : [];
  });
}

/** The line that the API logs for a call. test/infra/rehearsal.long.test.ts holds the real function to this. */
function usageLine({ bytesIn, bytesOut, bucketReads, uploads }) {
  const meter = new UsageMeter();
  meter.countRequest(bytesIn, bytesOut);
  return { ...meter.take(), bucketReads, uploads, uploadedBytes: uploads * bytesIn };
}

const metricKey = (namespace, name, dimensions) => JSON.stringify([namespace, name, Object.entries(dimensions).sort()]);
const onTheWire = ({ ThrottlingRateLimit, ThrottlingBurstLimit }) => ({
  throttlingRateLimit: ThrottlingRateLimit,
  throttlingBurstLimit: ThrottlingBurstLimit,
});

/** Runs the cap of a games stack, found by following the template from its schedule. */
export async function deployCap(stack) {
  const rule = stack.one('AWS::Events::Rule');
  const interval = Number(/^rate\((\d+) minutes\)$/.exec(rule.ScheduleExpression)[1]) * MINUTE;
  const resource = stack.one('AWS::Lambda::Function', ({ arn }) => arn === rule.Targets[0].Arn);
  const [api, live] = ['api', 'live'].map((name) =>
    stack.one('AWS::Lambda::Function', ({ Description }) => Description.endsWith(name)),
  );
  const TableName = stack.output('TableName');
  const indexNames = (stack.all('AWS::DynamoDB::Table')[0]?.GlobalSecondaryIndexes ?? []).map((each) => each.IndexName);

  function stageInTemplate(name) {
    const stage = stack.one('AWS::ApiGatewayV2::Stage', ({ StageName }) => StageName === name);
    const routes = Object.entries(stage.RouteSettings ?? {}).map(([key, limits]) => [key, onTheWire(limits)]);
    return {
      apiId: stage.ApiId,
      stageName: name,
      defaultRouteSettings: onTheWire(stage.DefaultRouteSettings),
      routeSettings: Object.fromEntries(routes),
    };
  }

  const account = {
    /** The stages as a deploy leaves them. */
    deployed: () => ({ http: stageInTemplate('$default'), sockets: stageInTemplate('live') }),

    /** Starts afresh at `time`, with nothing spent. */
    reset(time) {
      Object.assign(account, { now: Date.parse(time), stages: account.deployed(), mails: [], storedBytes: 0 });
      Object.assign(account, { metrics: new Map(), reportedBytes: 0, metricStatus: 'Complete' });
      // AWS does not say whether DataProcessed has the bytes of requests, so a test may choose.
      Object.assign(account, { countsBytesIn: false, bytesInBucket: 0 });
    },

    /** Adds to a metric's total for the day of `time`. */
    report(namespace, name, dimensions, value, time = account.now) {
      const key = metricKey(namespace, name, dimensions);
      const days = account.metrics.get(key) ?? new Map();
      const day = time - (time % DAY);
      account.metrics.set(key, days.set(day, (days.get(day) ?? 0) + value));
    },

    /** Reports `count` calls of one `kind`: `request`, `message` or `handshake`. */
    reportCalls(kind, count, description, time = account.now) {
      const call = { ...NOTHING, ...description };
      const add = (namespace, name, dimensions, each) =>
        account.report(namespace, name, dimensions, count * each, time);
      const { ref: FunctionName, LoggingConfig } = kind === 'request' ? api : live;
      add('AWS/Lambda', 'Invocations', { FunctionName }, Number(reachesFunction(call)));
      add('AWS/Lambda', 'Duration', { FunctionName }, call.ms);
      add('AWS/Logs', 'IncomingBytes', { LogGroupName: LoggingConfig.LogGroup }, call.logs);
      add('AWS/DynamoDB', 'ConsumedReadCapacityUnits', { TableName }, call.reads);
      add('AWS/DynamoDB', 'ConsumedWriteCapacityUnits', { TableName }, call.writes);
      for (const GlobalSecondaryIndexName of indexNames) {
        const share = call.indexWrites / indexNames.length;
        add('AWS/DynamoDB', 'ConsumedWriteCapacityUnits', { TableName, GlobalSecondaryIndexName }, share);
      }
      const [http, sockets] = [account.stages.http, account.stages.sockets].map(({ apiId }) => ({ ApiId: apiId }));
      add('AWS/ApiGateway', 'DataProcessed', http, call.bytesOut + (account.countsBytesIn ? call.bytesIn : 0));
      add('AWS/ApiGateway', 'IntegrationLatency SampleCount', http, Number(kind === 'request'));
      if (kind === 'request' && reachesFunction(call))
        for (const { namespace, name, value } of metricsFromLog(stack, api, usageLine(call)))
          add(namespace, name, {}, value);
      add('AWS/ApiGateway', 'MessageCount', sockets, call.pushes + Number(kind === 'message'));
      add('AWS/ApiGateway', 'ConnectCount', sockets, Number(kind === 'handshake'));
    },

    limitsOn(kind) {
      const { defaultRouteSettings, routeSettings } = account.stages[kind === 'request' ? 'http' : 'sockets'];
      return routeSettings[{ message: '$default', handshake: '$connect' }[kind]] ?? defaultRouteSettings;
    },

    /** One run of the cap. */
    run: () => cap.invoke({ 'detail-type': 'Scheduled Event', time: new Date(account.now).toISOString() }),

    /**
     * Lives through the month, a minute at a time. `traffic(date)` gives that minute's calls by kind, each with how many
     * are tried `perMinute`. The cap keeps no state, so a run that could see nothing new is skipped, except in a long test.
     */
    async liveMonth(traffic, { minutesLate, isCapped = true }) {
      const month = { bill: 0, closedMinutes: 0, calls: 0 };
      const end = new Date(account.now).setUTCMonth(new Date(account.now).getUTCMonth() + 1);
      const monthMinutes = (end - account.now) / MINUTE;
      const lateMetrics = [];
      const wasAtLimit = {};
      let hasNews = true;
      for (; account.now < end; account.now += MINUTE) {
        while (lateMetrics[0]?.time + (1 + minutesLate) * MINUTE <= account.now) {
          const { kind, count, call, time } = lateMetrics.shift();
          account.reportCalls(kind, count, call, time);
          hasNews = true;
        }
        // DynamoDB measures a table about every six hours.
        if (account.now % (6 * HOUR) === 0) {
          account.reportedBytes = account.storedBytes;
          hasNews = true;
        }
        if (isCapped && account.now % interval === 0 && (hasNews || SCALE > 1)) {
          await account.run();
          hasNews = false;
        }

        if (account.limitsOn('request').throttlingRateLimit === 0) month.closedMinutes++;
        for (const [kind, { perMinute, ...call }] of Object.entries(traffic(new Date(account.now)))) {
          const { throttlingRateLimit: rate, throttlingBurstLimit: burst } = account.limitsOn(kind);
          const count = Math.min(perMinute, rate * 60 + (wasAtLimit[kind] ? 0 : burst));
          wasAtLimit[kind] = count > 0 && count < perMinute;
          if (count === 0) continue;
          month.calls += count;
          month.bill += count * priceOf({ ...NOTHING, ...call }, api.MemorySize);
          account.storedBytes += count * (call.stores ?? 0);
          // With two copies of its results, at seven bytes for a board of ten.
          account.bytesInBucket += count * (call.uploads ?? 0) * (call.bytesIn ?? 0) * 2.4;
          lateMetrics.push({ kind, count, call, time: account.now });
        }
        month.bill += (account.storedBytes * 0.45 + account.bytesInBucket * 0.023) / GB / monthMinutes;
      }
      return month;
    },
  };

  function metricData({ MetricDataQueries, StartTime, EndTime }) {
    const MetricDataResults = MetricDataQueries.map(({ Id, MetricStat: { Metric, Period, Stat } }) => {
      if (Period * 1000 !== DAY || !/^[a-z]\w*$/.test(Id)) throw new Error('An unknown query.');
      const dimensions = Object.fromEntries((Metric.Dimensions ?? []).map(({ Name, Value }) => [Name, Value]));
      const name = Stat === 'Sum' ? Metric.MetricName : `${Metric.MetricName} ${Stat}`;
      const days = account.metrics.get(metricKey(Metric.Namespace, name, dimensions)) ?? [];
      const Values = [...days].filter(([day]) => day >= StartTime * 1000 && day < EndTime * 1000).map(([, sum]) => sum);
      return { Id, Values, StatusCode: account.metricStatus };
    });
    return { MetricDataResults };
  }

  const answers = {
    monitoring: async (request) => JSON.stringify(metricData(await json(request))),
    dynamodb() {
      // Half of what is stored is the indexes' copy.
      const TableSizeBytes = Math.round(account.reportedBytes / 2);
      const IndexSizeBytes = Math.round(TableSizeBytes / indexNames.length);
      const GlobalSecondaryIndexes = indexNames.map((IndexName) => ({ IndexName, IndexSizeBytes }));
      return JSON.stringify({ Table: { TableName, TableSizeBytes, GlobalSecondaryIndexes } });
    },
    async apigateway(request) {
      const stage = Object.values(account.stages).find(
        ({ apiId, stageName }) => decodeURIComponent(request.url) === `/v2/apis/${apiId}/stages/${stageName}`,
      );
      if (request.method === 'PATCH') {
        // Routes that a change leaves out keep their limits.
        const { routeSettings, ...others } = await json(request);
        Object.assign(stage, others, { routeSettings: { ...stage.routeSettings, ...routeSettings } });
      }
      return JSON.stringify(stage);
    },
    async sns(request) {
      account.mails.push(Object.fromEntries(new URLSearchParams(await text(request))));
      return '<PublishResponse><PublishResult><MessageId>1</MessageId></PublishResult></PublishResponse>';
    },
  };
  const servers = {};
  for (const [service, answer] of Object.entries(answers))
    servers[service] = await listen(serverFor(async (request, response) => response.end(await answer(request))));
  const urls = Object.fromEntries(Object.entries(servers).map(([service, { url }]) => [service, url]));
  const cap = await startFunction(stack, resource, urls);

  return Object.assign(account, {
    cap,
    async close() {
      for (const part of [cap, ...Object.values(servers)]) await part.close();
    },
  });
}
