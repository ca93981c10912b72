/** The routes that change a match by one action. */
import { OpenAPIHono, z } from '@hono/zod-openapi';
import type { Context } from 'hono';
import type { Action } from '../../../core/match/actions.ts';
import { openingOf } from '../../../core/match/opening.ts';
import { caller } from '../auth.ts';
import type { ActionRequest, MatchService } from '../match-service.ts';
import { body, NEEDS_KEY, ok } from '../openapi.ts';
import { ById, Device, GameInput, Kind, Level, Match, Move, Name, RequestId, Seat, ShortId, Side } from '../schemas.ts';
import { matchView } from '../view.ts';

const COMMON = {
  version: z.int().optional().describe('The action is refused if anything has changed since this version.'),
  round: z.int().optional().describe('In place of `version`: the round that the action is meant for.'),
  ply: z.int().optional().describe('With `round`, for a move or an undo: how many moves have been made.'),
  requestId: RequestId,
  device: Device.optional(),
};
const SETUP = { side: Side.optional().describe('The side of seat 0.'), computer: Level.optional() };
/** `digit` may be null, so that a client can send a move of classic TicTacToe just as the solver reports it. */
const MOVE = { ...Move.shape, digit: Move.shape.digit.nullable() };

function route<Name extends string, Fields extends z.ZodRawShape>(
  name: Name,
  operationId: string,
  summary: string,
  fields: Fields,
) {
  const request = { params: ById, body: body(z.object({ ...COMMON, ...fields })) };
  const path = `/matches/{id}/${name}` as const;
  return { method: 'post', path, operationId, summary, security: NEEDS_KEY, request, responses: ok(Match) } as const;
}

export function actionRoutes(service: MatchService) {
  async function change<Body extends ActionRequest>(c: Context, request: Body, toAction: (request: Body) => Action) {
    const match = await service.change(caller(c), c.req.param('id') ?? '', request, () => toAction(request));
    return c.json(matchView(match, caller(c)), 200);
  }

  return new OpenAPIHono()
    .openapi(route('moves', 'move', 'Make a move', MOVE), (c) =>
      change(c, c.req.valid('json'), ({ cell, digit }) => ({ type: 'move', cell, digit: digit ?? undefined })),
    )
    .openapi(route('undo', 'undo', "Take back a move, with the computer's reply", {}), (c) =>
      change(c, c.req.valid('json'), () => ({ type: 'undo' })),
    )
    .openapi(route('next', 'nextGame', 'Clear the board for another game', { first: Side.optional(), ...SETUP }), (c) =>
      change(c, c.req.valid('json'), (setup) => ({ ...setup, type: 'next' })),
    )
    .openapi(route('load', 'loadGame', 'Put a saved game on the board', { game: GameInput, ...SETUP }), (c) =>
      change(c, c.req.valid('json'), ({ game, ...setup }) => ({ ...setup, ...openingOf(game), type: 'load' })),
    )
    .openapi(route('turn', 'chooseTurn', 'Say whose turn it is, where a file left that open', { side: Side }), (c) =>
      change(c, c.req.valid('json'), ({ side }) => ({ type: 'turn', side })),
    )
    .openapi(route('sides', 'chooseSides', 'Give seat 0 a side in the game under way', { side: Side }), (c) =>
      change(c, c.req.valid('json'), ({ side }) => ({ type: 'sides', side })),
    )
    .openapi(route('name', 'namePlayer', 'Name a player', { seat: Seat, name: Name }), (c) =>
      change(c, c.req.valid('json'), ({ seat, name }) => ({ type: 'name', seat, name })),
    )
    .openapi(
      route('profile', 'chooseProfile', 'Say which profile it is under', { profileUid: ShortId.optional() }),
      (c) => change(c, c.req.valid('json'), ({ profileUid }) => ({ type: 'profile', profileUid })),
    )
    .openapi(route('resign', 'resign', 'Resign an online game', {}), (c) =>
      change(c, c.req.valid('json'), () => ({ type: 'resign' })),
    )
    .openapi(route('rematch', 'rematch', 'Ask for a rematch, or accept one', { kind: Kind.optional() }), (c) =>
      change(c, c.req.valid('json'), ({ kind }) => ({ type: 'rematch', kind })),
    );
}
