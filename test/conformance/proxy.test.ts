/** The recipe in docs/server.md, with only its paths, its host and its HTTPS port changed. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { MAX_UPLOAD_BYTES } from '../../core/limits.ts';
import { BIN } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { run, serve, start, tool } from './tools.ts';

const folder = scratch();
const at = (name) => join(folder, name);
const HOST = 'games.example.org';
const PUBLIC = `https://${HOST}:8443`;
const manual = readFileSync('docs/server.md', 'utf8');
const recipe = (language) => new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, 's').exec(manual)[1];

const unit = recipe('ini')
  .replace('/usr/local/bin/game-suite', `${process.execPath} ${BIN}`)
  .replace('/var/lib/game-suite', at('data'))
  .replace(`https://${HOST}`, PUBLIC);
const [program, ...args] = /^ExecStart=(.*)$/m.exec(unit)[1].split(' ');
const service = await serve('http://127.0.0.1:8040/api/health', program, args);
afterAll(() => service.stop());

const names = ['-subj', `/CN=${HOST}`, '-addext', `subjectAltName=DNS:${HOST}`];
const files = ['-keyout', at(`${HOST}.key`), '-out', at(`${HOST}.crt`)];
await run(tool('openssl'), ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...names, ...files]);
const site = recipe('nginx').replace('listen 443', 'listen 127.0.0.1:8443').replaceAll('/etc/ssl', folder);
const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${folder};`);
writeFileSync(
  at('nginx.conf'),
  `daemon off; master_process off; user root root; pid ${at('pid')}; events {} http { access_log off; ${temporary.join(' ')} ${site} }`,
);
const nginx = start(tool('nginx'), ['-e', 'stderr', '-c', at('nginx.conf')]);
afterAll(() => nginx.stop());
await nginx.until(() => existsSync(at('pid')));

// In place of DNS: this makes every name the loopback, for one process.
writeFileSync(
  at('resolve.cjs'),
  "const dns = require('node:dns'); const { lookup } = dns; dns.lookup = (_, ...more) => lookup('127.0.0.1', ...more);",
);
const gameSuite = (...command) =>
  run(process.execPath, ['--require', at('resolve.cjs'), BIN, ...command], { NODE_EXTRA_CA_CERTS: at(`${HOST}.crt`) });

it('passes the smoke test over HTTPS, with its WebSocket', async () => {
  expect((await gameSuite('smoke', PUBLIC)).stdout).toMatch(/^(ok .*\n){4,}$/);
});

it('takes the largest upload by a link that has the public address', async () => {
  const { link } = JSON.parse((await gameSuite('link', '7b/', '--json', '--data', at('data'))).stdout);
  writeFileSync(at('boards.txt'), 'XXX\nOO.\n...\n'.padEnd(MAX_UPLOAD_BYTES, '\n'));
  expect(link).toContain(PUBLIC);
  expect((await gameSuite('submit', at('boards.txt'), '--link', link, '--name', 'Ada')).stdout).toBe('X wins\n');
});

it('has a unit in which systemd finds no fault', async () => {
  writeFileSync(at('game-suite.service'), unit);
  const { stderr } = await run('systemd-analyze', ['verify', '--man=no', at('game-suite.service')]);
  expect(stderr).not.toContain('game-suite.service');
});
