import { CfnCondition, CfnParameter, Fn, Token } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import type { ThrottleLimits } from '../../functions/cap/stages.ts';

/**
 * The operator's switch for both APIs. It is a parameter of the stack and not one of our settings, because a deploy
 * that does not name a parameter keeps the value that it has.
 */
export class ClosingSwitch {
  /** A token for the parameter's value, which becomes `open` or `closed` during the deploy. */
  readonly position: string;
  readonly #isClosed: CfnCondition;

  constructor(stack: Construct) {
    this.position = new CfnParameter(stack, 'Access', {
      allowedValues: ['open', 'closed'],
      default: 'open',
      description: 'Closed, both APIs answer 429 until this is changed back',
    }).valueAsString;
    this.#isClosed = new CfnCondition(stack, 'IsClosed', { expression: Fn.conditionEquals(this.position, 'closed') });
  }

  /** Returns limits that are zero while the switch is closed, and equal to `limits` otherwise. */
  apply({ ThrottlingRateLimit, ThrottlingBurstLimit }: ThrottleLimits): ThrottleLimits {
    const unlessClosed = (limit: number): number => Token.asNumber(Fn.conditionIf(this.#isClosed.logicalId, 0, limit));
    return {
      ThrottlingRateLimit: unlessClosed(ThrottlingRateLimit),
      ThrottlingBurstLimit: unlessClosed(ThrottlingBurstLimit),
    };
  }
}
