/** The synthesized spending cap, under its own policy, in a simulated account. */
import { afterAll, afterEach, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { ALL_NEW, ATTACHED } from './every-setting.ts';
import { deployCap } from './rehearsal/account.ts';
import { synthesize } from './synth.ts';

const KB = 1024;
const ZERO = { throttlingRateLimit: 0, throttlingBurstLimit: 0 };
const KINDS = ['request', 'message', 'handshake'];

const { games } = await synthesize();
const account = await deployCap(games);
const { gate } = account.cap;
beforeEach(() => account.reset('2027-01-01T00:00:00Z'));
afterEach(() => expect(gate.refused).toEqual([]));
afterAll(() => account.close());

const isClosed = (which = account) => KINDS.every((kind) => which.limitsOn(kind).throttlingRateLimit === 0);
const subjects = () => account.mails.map(({ Subject }) => Subject.split(': ')[1]);
/** A write unit costs 0.625 millionths of a dollar. */
const spend = (dollars, which = account) => which.reportCalls('request', 1, { writes: (dollars * 1e6) / 0.625 });

describe('a run of the cap', () => {
  it('changes nothing within the budget', async () => {
    spend(1.9);
    expect(await gate.count(account.run)).toEqual({ DescribeTable: 1, GetMetricData: 1, GetStage: 2 });
  });

  it('closes stages and routes past the budget, says once until when, and opens them on that day', async () => {
    spend(5);
    await account.run();
    await account.run();
    expect(KINDS.map(account.limitsOn)).toEqual([ZERO, ZERO, ZERO]);
    expect(account.stages.sockets.defaultRouteSettings).toEqual(ZERO);
    expect(account.mails).toMatchObject([
      {
        TopicArn: games.output('AlarmTopicArn'),
        Message: expect.stringMatching(/estimated \$5\.00 .* up to today is \$2\.00.* on 2027-01-03 /s),
      },
    ]);

    account.now = Date.parse('2027-01-02T23:55:00Z');
    await account.run();
    expect(isClosed()).toBe(true);
    account.now = Date.parse('2027-01-03T00:00:00Z');
    await account.run();
    expect(account.stages).toEqual(account.deployed());
    expect(subjects()).toEqual(['the spending cap has closed the games', 'the games are open again']);
  });

  it('starts each month afresh', async () => {
    account.now = Date.parse('2027-12-31T12:00:00Z');
    spend(500);
    await account.run();
    expect(account.mails[0].Message).toContain('on 2028-01-01');
    account.now = Date.parse('2028-01-01T00:00:00Z');
    await account.run();
    expect(account.stages).toEqual(account.deployed());
  });

  it('closes again what a deploy has opened, and a route that was given limits by hand', async () => {
    spend(5);
    await account.run();
    account.stages = account.deployed();
    account.stages.http.routeSettings['ANY /api/{proxy+}'] = { throttlingRateLimit: 99, throttlingBurstLimit: 99 };
    await account.run();
    expect([isClosed(), account.stages.http.routeSettings]).toEqual([true, { 'ANY /api/{proxy+}': ZERO }]);
  });

  it('closes one stage though the other fails, and finishes at the next run', async () => {
    spend(5);
    gate.failNext('UpdateStage');
    await expect(account.run()).rejects.toThrow('Unknown');
    expect(
      Object.values(account.stages).filter((stage) => !stage.defaultRouteSettings.throttlingRateLimit),
    ).toHaveLength(1);
    await account.run();
    expect([isClosed(), subjects()]).toEqual([true, ['the spending cap has closed the games']]);
  });

  it('fails, and opens nothing, when the metrics cannot be read', async () => {
    spend(5);
    await account.run();
    Object.assign(account, { metrics: new Map(), metricStatus: 'InternalError' });
    await expect(account.run()).rejects.toThrow('CloudWatch answered InternalError');
    expect(isClosed()).toBe(true);
  });

  it('does not count the requests and handshakes that a closed stage refused', async () => {
    account.report('AWS/ApiGateway', 'Count', { ApiId: account.stages.http.apiId }, 1e9);
    account.report('AWS/ApiGateway', 'ConnectCount', { ApiId: account.stages.sockets.apiId }, 1e9);
    await account.run();
    expect(isClosed()).toBe(false);
  });

  it.each([
    ['10 MB bodies, which never reach the function', { bytesIn: 10 * KB * KB }, 20e-6],
    ['4 MB bodies', { bytesIn: 4 * KB * KB }, 8.2e-6],
    ['answers of 1 MB', { bytesOut: KB * KB }, 89e-6],
    ['small uploads by link', { bytesIn: 100, uploads: 1 }, 42e-6],
    ['uploads of 1 MiB by link', { bytesIn: KB * KB, uploads: 1 }, 120e-6],
  ])('closes within a tenth of the budget for %s, whatever DataProcessed counts', async (_, call, dollarsEach) => {
    for (const countsBytesIn of [true, false]) {
      account.reset('2027-01-01T00:00:00Z');
      account.countsBytesIn = countsBytesIn;
      const closedAfter = async (dollars) => {
        account.reportCalls('request', dollars / dollarsEach, call);
        await account.run();
        return isClosed();
      };
      expect([await closedAfter(1.8), await closedAfter(0.4)]).toEqual([false, true]);
    }
  });

  it('counts what is already stored', async () => {
    account.reportedBytes = 150 * KB ** 3;
    await account.run();
    expect(isClosed()).toBe(true);
  });
});

describe('with other settings', () => {
  async function accountWith(settings, parameters) {
    const other = await deployCap((await synthesize(settings, parameters)).games);
    onTestFinished(() => other.close());
    other.reset('2027-01-01T00:00:00Z');
    return other;
  }

  it('dailyBudget=off opens games that the cap had closed, whatever they have cost', async () => {
    const other = await accountWith(ALL_NEW);
    spend(500, other);
    other.stages.http.defaultRouteSettings = ZERO;
    await other.run();
    expect([other.stages, other.cap.gate.refused]).toEqual([other.deployed(), []]);
  });

  it.each([
    ['the parameter Access=closed', {}, { Access: 'closed' }],
    ['a stored apiRate of 0', ATTACHED, {}],
  ])('%s closes both APIs, and the cap keeps them closed without a mail', async (_, settings, parameters) => {
    const other = await accountWith(settings, parameters);
    expect(isClosed(other)).toBe(true);
    other.stages.sockets.routeSettings.$connect = { throttlingRateLimit: 10, throttlingBurstLimit: 10 };
    await other.run();
    expect([isClosed(other), other.mails, other.cap.gate.refused]).toEqual([true, [], []]);
  });
});

it('has a policy that grants only what closing the games needs, and so no stage but those two', async () => {
  spend(5);
  expect(await gate.unusedBy(account.run)).toEqual([]);
  const paths = gate.grants.filter(({ action }) => action === 'apigateway:PATCH').map(({ resource }) => resource);
  expect(paths.join()).not.toContain('*');
});

it('runs on the Node that its template names, where that is at hand', ({ skip }) => {
  skip(!process.env.TEST_LAMBDA_NODE);
  expect(account.cap.resource.Runtime).toBe(`nodejs${Number.parseInt(account.cap.version, 10)}.x`);
});
