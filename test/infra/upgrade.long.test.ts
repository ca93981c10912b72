/** What CloudFormation would do to stacks that are already deployed. */
import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { describe, expect, it } from 'vitest';
import { ALL_NEW, ATTACHED } from './every-setting.ts';
import { synthesize } from './synth.ts';

/** The properties that have changed since. CloudFormation's reference says of each that an update replaces nothing. */
const UPDATED_IN_PLACE = {
  'AWS::ApiGatewayV2::Stage': ['DefaultRouteSettings', 'RouteSettings'],
  'AWS::DynamoDB::Table': ['DeletionProtectionEnabled'],
  'AWS::IAM::ManagedPolicy': ['PolicyDocument'],
  'AWS::IAM::Policy': ['PolicyDocument'],
  'AWS::Lambda::Function': ['Code', 'Environment'],
  'Custom::CDKBucketDeployment': ['SourceObjectKeys'],
};

const exportsOf = ({ template }) =>
  Object.fromEntries(
    Object.values(template.Outputs ?? {}).flatMap(({ Export, Value }) => (Export ? [[Export.Name, Value]] : [])),
  );
const importsOf = ({ template }) =>
  [...JSON.stringify(template).matchAll(/"Fn::ImportValue":"(.+?)"/g)].map(([, name]) => name);

const [now, created, attached] = [await synthesize(), await synthesize(ALL_NEW), await synthesize(ATTACHED)];

describe.each(['judge', 'games', 'site', 'dashboard'])('the %s stack of release 1.0.0', (name) => {
  const released = JSON.parse(readFileSync(`test/fixtures/stacks-1.0.0/${name}.json`, 'utf8'));

  it('keeps every resource, and has none replaced', () => {
    const changes = Object.entries(released.Resources).flatMap(([id, { Type, Properties: before = {} }]) => {
      const resource = now[name].template.Resources[id];
      if (resource?.Type !== Type) return `${id} is removed`;
      const after = resource.Properties ?? {};
      return Object.keys({ ...before, ...after })
        .filter((key) => !isDeepStrictEqual(before[key], after[key]) && !UPDATED_IN_PLACE[Type]?.includes(key))
        .map((key) => `${id} changes its ${key}`);
    });
    expect(changes).toEqual([]);
  });

  it('keeps its exports, which the stacks that are updated after it still import', () => {
    expect(exportsOf(now[name])).toMatchObject(released.Exports);
  });

  it('keeps its resources when the stage is bound to an account and a region', () => {
    expect(Object.keys(released.Resources).filter((id) => !(id in created[name].template.Resources))).toEqual([]);
  });
});

/** CloudFormation refuses to update a stack so that it loses an export which a deployed stack imports. */
function exportsInTheWay(deployed, next) {
  const kept = Object.values(next).flatMap((stack) => Object.keys(exportsOf(stack)));
  return Object.values(deployed)
    .flatMap(importsOf)
    .filter((name) => !kept.includes(name));
}

it('refuses a deploy from which existingTable or existingBucket has been dropped, and names the setting', () => {
  expect(exportsInTheWay(attached, created).sort()).toEqual([
    `${attached.games.name}-needs-the-setting-existingTable`,
    `${attached.judge.name}-needs-the-setting-existingBucket`,
  ]);
});

it('lets a deploy add those settings, and turn the dashboard off', () => {
  expect(attached.dashboard.all('AWS::CloudWatch::Dashboard')).toEqual([]);
  expect(exportsInTheWay(created, attached)).toEqual([]);
});
