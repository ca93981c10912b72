/**
 * moto skips resource policies, alarms and the bucket's notification, and so gives no outputs. This shows that the
 * judge stack is packaged, published and created, not that it then works: test/infra/rehearsal.long.test.ts is for that.
 */
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { scratch } from '../support/scratch.ts';
import { cdk, PORTS, run, serve, tool, urlOf } from './tools.ts';

const url = urlOf(PORTS.moto);
const moto = await serve(url, tool('python'), ['-m', 'moto.server', '--host', '127.0.0.1', '--port', `${PORTS.moto}`], {
  env: {
    MOTO_IAM_LOAD_MANAGED_POLICIES: 'true',
    // It would try to run custom resources in this machine's Docker.
    DOCKER_HOST: 'tcp://127.0.0.1:9',
  },
});
afterAll(() => moto.stop());

const env = {
  AWS_ENDPOINT_URL: url,
  // moto finds a template's bucket in its address only when the host is a name.
  AWS_ENDPOINT_URL_S3_FOR_CLOUDFORMATION: `http://localhost:${PORTS.moto}`,
};
const aws = async (...args) => JSON.parse((await run(tool('aws'), args, env)).stdout);

const assembly = scratch();
await cdk(['bootstrap', '--output', assembly], env);
// moto has no UpdateTerminationProtection, which a disposable stage does without.
await cdk(['deploy', 'JudgeStack', '-c', 'disposable=true', '--output', assembly, '--require-approval', 'never'], env);

const { Buckets } = await aws('s3api', 'list-buckets');
const { EventSourceMappings } = await aws('lambda', 'list-event-source-mappings');
const judge = await aws('lambda', 'get-function-configuration', '--function-name', EventSourceMappings[0].FunctionArn);

describe('cdk bootstrap, then cdk deploy JudgeStack', () => {
  it('creates that stack and no other of ours', async () => {
    const { Stacks } = await aws('cloudformation', 'describe-stacks');
    expect(Stacks.map(({ StackName, StackStatus }) => `${StackName} ${StackStatus}`).sort()).toEqual([
      'CDKToolkit CREATE_COMPLETE',
      'game-suite-prod-judge CREATE_COMPLETE',
    ]);
  });

  it('makes the bucket, and the table and the queue that the function is told of', async () => {
    const { TABLE_NAME, QUEUE_URL } = judge.Environment.Variables;
    const queue = await aws('sqs', 'get-queue-attributes', '--queue-url', QUEUE_URL, '--attribute-names', 'QueueArn');
    expect(queue.Attributes.QueueArn).toBe(EventSourceMappings[0].EventSourceArn);
    expect((await aws('dynamodb', 'list-tables')).TableNames).toEqual([TABLE_NAME]);
    expect(Buckets).toContainEqual(expect.objectContaining({ Name: expect.stringMatching(/^game-suite-prod-judge-/) }));
  });

  it('gives the function a zip file of the built bundle', async () => {
    const assets = Buckets.find(({ Name }) => Name.startsWith('cdk-')).Name;
    const [published, unzipped] = [scratch(), scratch()];
    await run(tool('aws'), ['s3', 'cp', '--recursive', `s3://${assets}`, published], env);
    const zip = join(
      published,
      readdirSync(published).find((name) => name.endsWith('.zip')),
    );
    await run(tool('python'), ['-m', 'zipfile', '--extract', zip, unzipped]);

    const hashOf = (path) => createHash('sha256').update(readFileSync(path)).digest('base64');
    expect(hashOf(zip)).toBe(judge.CodeSha256);
    expect(hashOf(join(unzipped, 'index.mjs'))).toBe(hashOf('dist/functions/judge/index.mjs'));
  });
});
