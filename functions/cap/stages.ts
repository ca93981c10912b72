/** Opens and closes a stage of API Gateway. A stage whose limits are zero answers 429 to everything. */
import {
  type ApiGatewayV2Client,
  GetStageCommand,
  type RouteSettings,
  UpdateStageCommand,
} from '@aws-sdk/client-apigatewayv2';

export interface ThrottleLimits {
  ThrottlingRateLimit: number;
  ThrottlingBurstLimit: number;
}

/** A stage, with the limits that it has while it is open. */
export interface Stage {
  apiId: string;
  name: string;
  limits: ThrottleLimits;
  routeLimits: Record<string, ThrottleLimits>;
}

const CLOSED: ThrottleLimits = { ThrottlingRateLimit: 0, ThrottlingBurstLimit: 0 };

function hasLimits(settings: RouteSettings | undefined, limits: ThrottleLimits): boolean {
  return (
    settings?.ThrottlingRateLimit === limits.ThrottlingRateLimit &&
    settings.ThrottlingBurstLimit === limits.ThrottlingBurstLimit
  );
}

/**
 * Reads the stage and corrects its limits, whatever left them wrong. Returns true if that opened or closed something,
 * and false if the limits were right or only needed other numbers.
 */
export async function correctStage(client: ApiGatewayV2Client, stage: Stage, isOpen: boolean): Promise<boolean> {
  const id = { ApiId: stage.apiId, StageName: stage.name };
  const { DefaultRouteSettings, RouteSettings = {} } = await client.send(new GetStageCommand(id));

  // A route's limits override its stage's, so every route that has any is set too, even one that was set by hand.
  const limits = isOpen ? stage.limits : CLOSED;
  const routes = Object.keys({ ...RouteSettings, ...stage.routeLimits }).map(
    (key) => [key, isOpen ? (stage.routeLimits[key] ?? limits) : CLOSED] as const,
  );
  const wrong = [
    { found: DefaultRouteSettings, wanted: limits },
    ...routes.map(([key, wanted]) => ({ found: RouteSettings[key], wanted })),
  ].filter(({ found, wanted }) => !hasLimits(found, wanted));
  if (wrong.length === 0) return false;

  await client.send(
    new UpdateStageCommand({
      ...id,
      DefaultRouteSettings: limits,
      RouteSettings: routes.length > 0 ? Object.fromEntries(routes) : undefined,
    }),
  );
  return wrong.some(({ found, wanted }) => hasLimits(found, CLOSED) !== hasLimits(wanted, CLOSED));
}
