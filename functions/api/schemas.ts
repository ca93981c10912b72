/** The shapes of requests and answers. They validate, type the site's calls, and make the OpenAPI document. */
import { z } from '@hono/zod-openapi';
import { parseProfile } from '../../core/files/profile.ts';
import { ID_PATTERN } from '../../core/ids.ts';
import { MAX_COUNT, MAX_COUNTED_TALLIES, MAX_NAME_LENGTH, MAX_PROFILE_ROWS, MAX_TALLIES } from '../../core/limits.ts';
import { invalidNameReason, normaliseName } from '../../core/names.ts';
import type { Profile as ProfileRows } from '../../core/profile.ts';
import { KINDS, SIDES } from '../../core/rules/types.ts';
import { LEVELS } from '../../core/solver/types.ts';
import { ERROR_CODES } from './errors.ts';

export const Kind = z.enum(KINDS);
export const Side = z.enum(SIDES);
export const Level = z.enum(LEVELS);
export const Seat = z.union([z.literal(0), z.literal(1)]);
export const ShortId = z.string().regex(/^[\w-]{1,64}$/);

export const RequestId = ShortId.optional().describe(
  'Chosen by the client. A repeat with the same id is not applied twice.',
);

export const Device = ShortId.describe('A random id that the sender keeps. It sends one request at a time.');

export const Name = z
  .string()
  .overwrite(normaliseName)
  .superRefine((name, context) => {
    const message = invalidNameReason(name);
    if (message) context.addIssue({ code: 'custom', message });
  })
  .describe(`1 to ${MAX_NAME_LENGTH} characters, none of them a control character.`);

export const Move = z
  .object({ cell: z.int().describe('1-9, in reading order.'), digit: z.int().optional().describe('Numerical only.') })
  .openapi('Move');

const Board = z.string().length(9).describe('Nine cells, `.` for an empty one.');

export const Game = z
  .object({ start: z.object({ kind: Kind, board: Board, next: Side }), moves: z.array(Move).max(9) })
  .openapi('Game');

const Count = z.int().min(0).max(MAX_COUNT);
const Row = z.object({ name: Name, wins: Count, losses: Count, ties: Count, total: Count }).openapi('ProfileRow');
export const Profile = z.array(Row).min(2).max(MAX_PROFILE_ROWS) as unknown as z.ZodType<ProfileRows, ProfileRows>;

export const GameInput = z.union([z.string(), Game]).describe("A saved game's text, or a start and its moves.");
export const ProfileInput = z.union([z.string(), Profile]).describe("A profile's text, or its rows.");

export function profileOf(input: string | ProfileRows): ProfileRows {
  return typeof input === 'string' ? parseProfile(input) : input;
}

const Results = z.tuple([Count, Count, Count]).describe('Wins of seat 0, wins of seat 1, and ties.');

const Tally = z
  .object({
    device: ShortId,
    profileUid: ShortId.nullable(),
    computer: Level.nullable(),
    results: Results,
    earlier: Results.describe(
      'Those that go to no profile: they were over before the match got one, or before it expired.',
    ),
  })
  .openapi('Tally');

const Time = z.int().min(0);

/** What a device sends of its copy of a match at one screen. */
export const MatchCopy = z.object({
  profile: Profile,
  round: z.int().min(1).describe('Goes up whenever the board is set up anew.'),
  game: Game,
  sides: z.tuple([Side, Side]).describe("The side of each seat. A seat is an index into the profile's rows."),
  profileUid: ShortId.nullable().describe('The `uid` of the stored profile that it is played under.'),
  computer: Level.nullable().describe('The level of the computer in seat 1. The client makes its moves.'),
  notice: z.string().max(2000).nullable(),
  turnIsOpen: z.boolean().describe('Only line 1 of the loaded file decided the turn, so it can be changed.'),
  tallies: z.array(Tally).max(MAX_TALLIES).describe('The games that each device has finished in its own copy.'),
  changedAt: z
    .object({ board: Time, profile: Time, name0: Time, name1: Time })
    .describe('When each part was last changed. Of two copies, the later part is kept.'),
});
export type MatchCopy = z.infer<typeof MatchCopy>;

export const MatchId = z.string().regex(ID_PATTERN);

const GameStatus = {
  kind: Kind,
  board: Board,
  turn: Side.nullable(),
  result: z.enum([...SIDES, 'tie']).nullable(),
};

export const Match = z
  .object({
    id: z.string(),
    version: z.int(),
    ...GameStatus,
    ...MatchCopy.shape,
    online: z.object({ resigned: Seat.nullable(), rematch: Seat.nullable() }).nullable(),
    rematchKind: Kind.nullable().describe('The other kind of game, if that is what the rematch on offer is.'),
    seats: z.array(z.enum(['taken', 'free', 'left'])).length(2),
    you: Seat.nullable().describe('Your seat; null for a watcher, and in a push.'),
    updatedAt: z.string(),
    expiresAt: z.string(),
  })
  .openapi('Match');
export type Match = z.infer<typeof Match>;

export const NewMatch = z.object({
  id: MatchId.optional().describe('A random id of your choice. A repeat gives the same match.'),
  kind: Kind.optional().describe('Classic by default. A `game` picks its own.'),
  first: Side.optional(),
  side: Side.optional().describe('Your side.'),
  name: Name.optional().describe('Your name.'),
  game: GameInput.optional(),
  profile: ProfileInput.optional(),
  profileUid: ShortId.optional(),
  computer: Level.optional(),
  online: z.boolean().optional(),
  requestId: RequestId,
});
export type NewMatch = z.infer<typeof NewMatch>;

const Named = {
  id: z.string(),
  uid: z.string().describe('Stays the same for as long as the item exists.'),
  name: z.string(),
  revision: z.string(),
  updatedAt: z.string(),
};
const Opponent = z.object({ level: Level, side: Side.describe("The person's side.") });

export const Save = z
  .object({
    ...Named,
    ...GameStatus,
    game: Game,
    computer: Opponent.nullable(),
    side: Side.nullable().describe('The side of the first player, if it was stored.'),
  })
  .openapi('Save');
export type Save = z.infer<typeof Save>;

/** A save of format 1 has no `side`. */
export type SaveContent = Pick<Save, 'game' | 'computer'> & Partial<Pick<Save, 'side'>>;

const Counted = z
  .array(z.object({ id: z.string().max(120), results: Results }))
  .max(MAX_COUNTED_TALLIES)
  .describe('How far the totals include each of the latest tallies.');

export const StoredProfile = z.object({ ...Named, profile: Profile, counted: Counted }).openapi('StoredProfile');
export type StoredProfile = z.infer<typeof StoredProfile>;

const Put = {
  name: Name,
  replaces: ShortId.nullish().describe('The revision to replace.'),
  requestId: RequestId,
  uid: ShortId.optional().describe('A random `uid` of your choice for a new item, or that of the one to replace.'),
  keepBoth: z.boolean().optional().describe('If the name is taken, or the item has changed, keep both versions.'),
};
export type Put = z.infer<z.ZodObject<typeof Put>>;

export const NewSave = z.object({ ...Put, game: GameInput, computer: Opponent.nullish(), side: Side.nullish() });
export const NewProfile = z.object({ ...Put, profile: ProfileInput, counted: Counted.optional() });
export const KeptAs = z.string().optional().describe('The name under which `keepBoth` kept the replaced version.');

export const GameReport = z.object({
  winner: z.union([...Seat.options, z.literal('tie')]).describe("The winner's seat."),
  computer: Level.nullish().describe(
    'The level of the computer, if it was the second player. It has a row of its own.',
  ),
  requestId: RequestId,
  device: Device,
  sequence: z
    .int()
    .min(0)
    .describe('Higher for each game that the device sends. A game with no higher number is a repeat.'),
});
export type GameReport = z.infer<typeof GameReport>;

export const ErrorBody = z.object({ code: z.enum(ERROR_CODES), message: z.string() }).openapi('Error');
export type ErrorBody = z.infer<typeof ErrorBody>;

export const Cursor = z.object({
  cursor: z
    .string()
    .regex(/^[\w:.-]{1,400}$/)
    .optional(),
});
export const ById = z.object({ id: z.string() });

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; cursor: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), cursor: z.string().nullable() });
}

export const Overview = z.object({
  key: z.string().describe('The key to use from now on.'),
  matches: pageOf(Match),
  saves: z.array(Save),
  profiles: z.array(StoredProfile),
});
