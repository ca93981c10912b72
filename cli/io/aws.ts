import { errorCode } from '../../core/error-code.ts';
import { isNamed, statusOf } from '../../functions/aws/runtime.ts';

/**
 * Whether the answer came from some other kind of server: the SDK could not parse it, and it lacks the request id that
 * AWS puts in all of its answers.
 */
export function isFromAnotherService(error: unknown): boolean {
  const { message, $metadata } = error as Error & { $metadata?: { requestId?: string } };
  return statusOf(error) !== undefined && !$metadata?.requestId && /^UnknownError$|Deserialization error/.test(message);
}

/** Says why a call of the AWS SDK failed, as a clause that can follow a colon. */
export function causeOfAwsError(error: unknown): string {
  const { message } = error as Error;
  if (isNamed(error, 'CredentialsProviderError')) return 'no AWS credentials were found; set AWS_PROFILE, or sign in';
  if (message === 'Region is missing') return 'no region is set; set AWS_REGION';
  if (isFromAnotherService(error)) return `something else answers at that address, with status ${statusOf(error)}`;
  return (message || errorCode(error) || 'it does not answer').replace(/\.$/, '');
}
