import { App, Stack } from 'aws-cdk-lib';
import { Bucket } from 'aws-cdk-lib/aws-s3';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { addStacks } from '../../infra/app.ts';
import { Health } from '../../infra/constructs/health.ts';
import { addAccountBudget } from '../../infra/games/cap.ts';
import { scratch } from '../support/scratch.ts';
import { ALL_NEW, ATTACHED } from './every-setting.ts';
import { grantsOfFunction } from './rehearsal/iam.ts';
import { synthesize, synthesizeInto } from './synth.ts';

const { existingBucket, existingTable } = ATTACHED;
const created = await synthesize(ALL_NEW);
const attached = await synthesize(ATTACHED);

describe('with every setting changed', () => {
  const { judge, games, site, dashboard } = created;

  it('puts the stage in every name, and the region in those that regions share', () => {
    const prefix = `game-suite-${ALL_NEW.stage}-`;
    const alarms = [judge, games].flatMap((stack) => stack.all('AWS::CloudWatch::Alarm'));
    for (const name of [
      ...Object.values(created).map(({ name }) => name),
      ...alarms.map(({ AlarmName }) => AlarmName),
    ]) {
      expect(name).toContain(prefix);
    }
    expect([
      dashboard.one('AWS::CloudWatch::Dashboard').DashboardName,
      site.one('AWS::CloudFront::OriginAccessControl').OriginAccessControlConfig.Name,
      site.one('AWS::CloudFront::ResponseHeadersPolicy').ResponseHeadersPolicyConfig.Name,
    ]).toEqual(Array(3).fill(`${prefix}us-east-1`));
  });

  it('binds every stack to the account and the region', () => {
    expect(new Set(Object.values(created).map(({ environment }) => environment))).toEqual(
      new Set([`aws://${ALL_NEW.account}/${ALL_NEW.region}`]),
    );
  });

  it('protects nothing in a disposable stage, but still keeps its table and bucket when the stacks go', () => {
    const [table, bucket] = [games.one('AWS::DynamoDB::Table'), judge.one('AWS::S3::Bucket')];
    expect([judge.isProtected, games.isProtected, table.DeletionProtectionEnabled]).toEqual([false, false, false]);
    expect([table.DeletionPolicy, bucket.DeletionPolicy]).toEqual(['Retain', 'RetainExceptOnCreate']);
  });

  it('mails the alarms', () => {
    for (const stack of [judge, games]) {
      expect(stack.one('AWS::SNS::Subscription')).toMatchObject({ Protocol: 'email', Endpoint: ALL_NEW.alarmEmail });
    }
  });

  it('serves the domain with its certificate, and says where to point it', () => {
    const distribution = site.one('AWS::CloudFront::Distribution');
    expect(distribution.DistributionConfig).toMatchObject({
      Aliases: [ALL_NEW.domainName],
      ViewerCertificate: { AcmCertificateArn: ALL_NEW.certificateArn },
    });
    expect(site.output('SiteUrl')).toBe(`https://${ALL_NEW.domainName}`);
    expect(site.output('DnsTarget')).toBe(`${distribution.id}.DomainName`);
  });

  it('applies the limits', () => {
    expect(games.all('AWS::ApiGatewayV2::Stage')).toMatchObject([
      { RouteSettings: { $default: { ThrottlingRateLimit: ALL_NEW.liveRate } } },
      { DefaultRouteSettings: { ThrottlingRateLimit: ALL_NEW.apiRate } },
    ]);
    const volume = games.one('AWS::CloudWatch::Alarm', ({ AlarmName }) => AlarmName.endsWith('volume'));
    expect(volume.Threshold).toBe(ALL_NEW.alarmRequestsPerHour);
    expect(new Set(volume.Metrics.flatMap(({ MetricStat }) => MetricStat?.Period ?? []))).toEqual(new Set([3600]));
    expect(judge.one('AWS::Lambda::EventSourceMapping').ScalingConfig.MaximumConcurrency).toBe(
      ALL_NEW.judgeConcurrency,
    );
  });

  it('applies the retention', () => {
    const groups = [judge, games, site].flatMap((stack) => stack.all('AWS::Logs::LogGroup'));
    expect(new Set(groups.map(({ RetentionInDays }) => RetentionInDays))).toEqual(new Set([ALL_NEW.logDays]));
    const [rule] = judge.one('AWS::S3::Bucket').LifecycleConfiguration.Rules;
    expect(rule.NoncurrentVersionExpiration.NoncurrentDays).toBe(ALL_NEW.oldVersionDays);
    const idleDays = games.all('AWS::Lambda::Function').map(({ Environment }) => Environment.Variables.MATCH_IDLE_DAYS);
    expect(idleDays).toContain(String(ALL_NEW.matchIdleDays));
  });
});

describe('with an existing table and bucket', () => {
  const { judge, games } = attached;
  const grantsIn = (stack) =>
    stack
      .all('AWS::Lambda::Function')
      .filter(({ Environment }) => Environment)
      .flatMap((each) => grantsOfFunction(stack, each));

  it('makes neither, and points the functions at them', () => {
    expect([...judge.all('AWS::S3::Bucket'), ...games.all('AWS::DynamoDB::Table')]).toEqual([]);
    const tables = games
      .all('AWS::Lambda::Function')
      .flatMap(({ Environment }) => Environment.Variables.TABLE_NAME ?? []);
    expect(tables).toEqual([existingTable, existingTable]);
    expect(judge.output('BucketName')).toBe(existingBucket);
    const api = games.one('AWS::Lambda::Function', ({ Description }) => Description.endsWith('api'));
    expect(api.Environment.Variables.BUCKET_NAME).toBe(existingBucket);
  });

  it('grants on them exactly what it would grant on its own, indexes included', () => {
    const moved = (stack) =>
      grantsIn(stack).map(({ action, resource }) => ({
        action,
        resource: resource
          .replace(created.games.output('TableName'), existingTable)
          .replace(`:::${created.judge.output('BucketName')}`, `:::${existingBucket}`),
      }));
    expect(new Set(grantsIn(games))).toEqual(new Set(moved(created.games)));
    expect(new Set(grantsIn(judge))).toEqual(new Set(moved(created.judge)));
  });

  it("updates the bucket's notification in place, since deleting the old one would clear the new", () => {
    const { id } = created.judge.one('Custom::S3BucketNotifications');
    expect(judge.one('Custom::S3BucketNotifications')).toMatchObject({ id, BucketName: existingBucket });
  });
});

it.each([
  [80, 'eu-west-1', true],
  [80, 'eu-north-1', false],
  ['off', 'eu-west-1', false],
])('with accountBudget=%s in %s, whether there is an AWS Budget is %s', (accountBudget, region, isMade) => {
  const stack = new Stack(new App());
  addAccountBudget(stack, { accountBudget }, new Health(stack, undefined), region);
  expect(stack.node.tryFindChild('AccountBudget') !== undefined).toBe(isMade);
});

it.each([
  [{}, [expect.stringMatching(/^alarmEmail is not set, so nobody will hear of an alarm/)]],
  [{ alarmEmail: 'ops@example.com' }, []],
])('with the settings %j, a deploy warns of %j', (settings, warnings) => {
  const app = new App({ outdir: scratch(), context: settings });
  addStacks(app, { stagesFile: { prod: {} } });
  const { metadata } = app.node.findChild('JudgeStack').node;
  expect(metadata.filter(({ type }) => type === 'aws:cdk:warning').map(({ data }) => data)).toEqual(warnings);
});

it('fails to synthesize with a finding of cdk-nag that is not suppressed', async () => {
  const report = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => report.mockRestore());
  const addBucket = (app) => new Bucket(app.node.findChild('JudgeStack'), 'Careless');
  await expect(synthesizeInto(scratch(), {}, addBucket)).rejects.toThrow(/AwsSolutions-S10/);
});
