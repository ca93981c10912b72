import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { positionOf } from '../../core/rules/game.ts';
import { legalMoves } from '../../core/rules/position.ts';
import { seeded } from '../../scripts/random.ts';
import { useApi } from '../support/api.ts';
import { freePortPair, serve } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { seeds } from '../support/seeds.ts';
import { tally, visitorAt } from '../support/visitor.ts';

const api = useApi();

/** As the site does: the same request again, until it is answered. */
async function insist(visitor, path, body) {
  const request = { ...body, requestId: randomUUID() };
  for (;;) {
    const answer = await visitor.post(path, request).catch(() => null);
    if (answer?.status < 500) return answer;
    await sleep(20);
  }
}

/** Every acknowledged step must be the one step after the last. Gives the match, and the score by our own count. */
async function playGames(visitor, kind, random, shouldGoOn) {
  let match = (await insist(visitor, '/matches', { kind })).body;
  const counts = [0, 0, 0];
  for (let games = 0; shouldGoOn(games); ) {
    const options = legalMoves(positionOf(match.game));
    const move = options[Math.floor(random() * options.length)];
    const { status, body } = await insist(visitor, `/matches/${match.id}/${move ? 'moves' : 'next'}`, {
      version: match.version,
      ...move,
    });
    expect([status, body.version, body.game.moves]).toEqual([
      200,
      match.version + 1,
      move ? [...match.game.moves, move] : [],
    ]);
    match = body;
    if (!match.result) continue;
    counts[[...match.sides, 'tie'].indexOf(match.result)]++;
    games++;
  }
  const [one, two, ties] = counts;
  return { match, score: [`${one} ${two} ${ties} ${one + two + ties}`, `${two} ${one} ${ties} ${one + two + ties}`] };
}

async function expectStored(visitor, { match, score }) {
  const stored = await visitor.reload(match);
  expect([stored.version, stored.board, tally(stored)]).toEqual([match.version, match.board, score]);
  expect(await visitor.all('/matches')).toHaveLength(1);
}

const kindOf = (index) => (index % 2 ? 'numerical' : 'classic');

test.each(seeds(2))('throttles, time-outs and lost answers lose no move and double none (seed %i)', async (seed) => {
  const random = seeded(seed);
  const FAULTS = ['throttle', 'error', 'drop', 'lose', 'lose'];
  const injected = new Set();
  api.proxy.fault = ({ name }) => {
    const isFirstWrite = name === 'PutItem' && !injected.has('hang');
    const fault = isFirstWrite ? 'hang' : random() < 0.3 ? FAULTS[Math.floor(random() * FAULTS.length)] : undefined;
    injected.add(fault);
    return fault;
  };
  const visitors = Array.from({ length: 6 }, () => api.visitor());
  const played = await Promise.all(
    visitors.map((visitor, index) =>
      playGames(visitor, kindOf(index), seeded(seed * 100 + index), (games) => games < 2),
    ),
  );

  expect([...injected]).toEqual(expect.arrayContaining([...FAULTS, 'hang']));
  api.proxy.fault = () => undefined;
  for (const [index, visitor] of visitors.entries()) await expectStored(visitor, played[index]);
});

test.each(seeds(1))(
  'kill -9 under load loses no acknowledged move, and profiles equal the games played (seed %i)',
  async (seed) => {
    const random = seeded(seed);
    const server = await serve(scratch(), { port: await freePortPair() });
    const visitors = Array.from({ length: 10 }, () => visitorAt(() => server.site));
    let kills = 0;
    const killing = (async () => {
      for (; kills < 3; kills++) await sleep(200 + random() * 500).then(server.restart);
    })();
    try {
      const played = await Promise.all(
        visitors.map((visitor, index) =>
          playGames(visitor, kindOf(index), seeded(seed * 100 + index), (games) => kills < 3 || games < 2),
        ),
      );
      for (const [index, visitor] of visitors.entries()) await expectStored(visitor, played[index]);
    } finally {
      await killing;
      await server.kill();
    }
  },
);
