/** Both APIs can be called at their own addresses, past CloudFront, so the throttles are on their stages. */
import { Stack } from 'aws-cdk-lib';
import * as gateway from 'aws-cdk-lib/aws-apigatewayv2';
import { HttpLambdaIntegration, WebSocketLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
import { Construct } from 'constructs';
import type { Stage, ThrottleLimits } from '../../functions/cap/stages.ts';
import { API_PATH, LIVE_STAGE } from '../../functions/site.ts';
import type { Handler } from '../constructs/handler.ts';
import { suppressRules } from '../constructs/suite-stack.ts';
import type { ClosingSwitch } from './closing.ts';

/** A burst is this many seconds of the rate. At the default rates, that lets a class of 60 arrive at once. */
const BURST_SECONDS = 8;
/** A stage's burst cannot exceed its account's, and in 13 regions the account's is only this much. */
const MAX_BURST = 1250;
/** The stage's limit is high because pushes may count against it. What pages send is limited on each route. */
const LIVE_STAGE_RATE = 500;

function limitsAt(rate: number): ThrottleLimits {
  return { ThrottlingRateLimit: rate, ThrottlingBurstLimit: Math.min(rate * BURST_SECONDS, MAX_BURST) };
}

function throttleOf({ ThrottlingRateLimit, ThrottlingBurstLimit }: ThrottleLimits): gateway.ThrottleSettings {
  return { rateLimit: ThrottlingRateLimit, burstLimit: ThrottlingBurstLimit };
}

function hostOf(api: gateway.IApi): string {
  const { region, urlSuffix } = Stack.of(api);
  return `${api.apiId}.execute-api.${region}.${urlSuffix}`;
}

/** The HTTP API. Its one route takes everything under `/api`, and the function routes from there. */
export class HttpGateway extends Construct {
  readonly stage: gateway.HttpStage;
  /** The stage's limits, for the spending cap to put back. */
  readonly openStage: Stage;
  readonly host: string;

  constructor(scope: Construct, id: string, handler: Handler, rate: number, closing: ClosingSwitch) {
    super(scope, id);
    const api = new gateway.HttpApi(this, 'Api', {
      apiName: `${Stack.of(this).stackName}-api`,
      createDefaultStage: false,
    });
    api.addRoutes({
      path: `${API_PATH}/{proxy+}`,
      integration: new HttpLambdaIntegration('Handler', handler.function),
    });
    const limits = limitsAt(rate);
    this.stage = api.addStage('Stage', { autoDeploy: true, throttle: throttleOf(closing.apply(limits)) });
    this.openStage = { apiId: api.apiId, name: this.stage.stageName, limits, routeLimits: {} };
    this.host = hostOf(api);
    suppressRules(this, {
      APIG1: "A path holds an online match's secret link. The function logs each failure by its route instead.",
      APIG4: "There are no accounts. The function checks the visitor's key.",
    });
  }
}

/** The WebSocket API. It is made before the functions, because they need its address to push to it. */
export class LiveGateway extends Construct {
  readonly stage: gateway.WebSocketStage;
  /** The stage's limits, for the spending cap to put back. */
  readonly openStage: Stage;
  readonly host: string;
  readonly #api: gateway.WebSocketApi;

  /**
   * It takes at most `rate` messages a second, and as many handshakes. Handshakes have a route only so that they can
   * be limited, since open connections are billed by the minute.
   */
  constructor(scope: Construct, id: string, rate: number, closing: ClosingSwitch) {
    super(scope, id);
    const limits = limitsAt(rate === 0 ? 0 : LIVE_STAGE_RATE);
    const routeLimits = { $connect: limitsAt(rate), $default: limitsAt(rate) };
    this.#api = new gateway.WebSocketApi(this, 'Api', { apiName: `${Stack.of(this).stackName}-live` });
    this.stage = new gateway.WebSocketStage(this, 'Stage', {
      webSocketApi: this.#api,
      stageName: LIVE_STAGE,
      autoDeploy: true,
      throttle: throttleOf(closing.apply(limits)),
    });
    (this.stage.node.defaultChild as gateway.CfnStage).routeSettings = Object.fromEntries(
      Object.entries(routeLimits).map(([key, open]) => [key, closing.apply(open)]),
    );
    this.openStage = { apiId: this.#api.apiId, name: LIVE_STAGE, limits, routeLimits };
    this.host = hostOf(this.#api);
    suppressRules(this, {
      APIG1: "A WebSocket API logs through a role that is set for the whole account, which is not this stack's to set.",
      APIG4: "Anyone with a match's link may watch it. The function checks a player's key.",
    });
  }

  routeTo(handler: Handler): void {
    // Each route has its own integration, since a shared one would permit only its first route to call the function.
    const routes = Object.keys(this.openStage.routeLimits).map((key) =>
      this.#api.addRoute(key, { integration: new WebSocketLambdaIntegration('Handler', handler.function) }),
    );
    // The stage must wait for its routes, because settings for a route that does not exist yet fail the deploy.
    this.stage.node.defaultChild?.node.addDependency(...routes);
  }

  allowPushes(handler: Handler): void {
    const resourceName = `${LIVE_STAGE}/POST/@connections/*`;
    const connections = Stack.of(this).formatArn({ service: 'execute-api', resource: this.#api.apiId, resourceName });
    handler.allow(['execute-api:ManageConnections'], connections);
    suppressRules(handler, { IAM5: 'API Gateway chooses the ids of connections.' });
  }
}
