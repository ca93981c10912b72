/** The client for upload links, which the site and `submit --link` share. */
import { MAX_UPLOAD_BYTES } from '../limits.ts';
import { UPLOAD_TOO_LARGE } from './link.ts';

export interface LinkDetails {
  folder: string;
  /** When the link expires, in ISO 8601. */
  expires: string;
}

export interface Receipt {
  /** Whoever has this and the link can read the upload's results. */
  id: string;
  /** Where the file is in the bucket. */
  key: string;
}

/**
 * `results` is the text of results.txt, which for a refused file has a line for each problem. `summary` says how the
 * file was read, and is null for a file in the plain layout.
 */
export type UploadResult =
  { state: 'judged'; results: string; summary: string | null } | { state: 'refused'; results: string };

export type UploadStatus = UploadResult | { state: 'waiting' };

export interface Upload {
  /** The student's name. */
  name: string;
  /** The file's name. */
  file: string;
  content: Uint8Array<ArrayBuffer>;
  /** A random id. Sending the same upload again with the same id adds no second file. */
  requestId: string;
}

/**
 * - `refused`: the server said no, and would again.
 * - `unreachable`: time ran out without a proper answer.
 * - `busy`: time ran out while the server was throttled, closed or failing.
 * - `slow`: the file is stored, but time ran out before it was judged.
 */
export class LinkError extends Error {
  constructor(
    readonly kind: 'refused' | 'unreachable' | 'busy' | 'slow',
    message: string,
  ) {
    super(message);
  }
}

const FIRST_PAUSE_MS = 200;
const MAX_PAUSE_MS = 2000;
const MAX_REQUEST_MS = 60_000;

/** Calls the API. `path` is below its root, such as `/link`. */
export type ApiFetch = (path: string, init: RequestInit) => Promise<Response>;

export class LinkClient {
  /** Each call is retried until `timeoutMs` have passed. */
  constructor(
    private readonly send: ApiFetch,
    private readonly token: string,
    private readonly timeoutMs: number,
  ) {}

  details(): Promise<LinkDetails> {
    return this.#retry(() => this.#call<LinkDetails>('/link'));
  }

  /** `onRetry` is called once, if the first try fails. */
  async upload({ name, file, content, requestId }: Upload, onRetry?: () => void): Promise<Receipt> {
    if (content.length > MAX_UPLOAD_BYTES) throw new LinkError('refused', UPLOAD_TOO_LARGE);
    const path = `/uploads/${requestId}?${new URLSearchParams({ name, file })}`;
    return this.#retry(() => this.#call<Receipt>(path, content), onRetry);
  }

  outcomeOf({ id }: Receipt): Promise<UploadResult> {
    return this.#retry(async () => {
      const progress = await this.#call<UploadStatus>(`/results/${id}`);
      if (progress.state !== 'waiting') return progress;
      throw new LinkError('slow', 'The file is uploaded, but the judge has not reached it yet.');
    });
  }

  async #retry<T>(attempt: () => Promise<T>, onRetry?: () => void): Promise<T> {
    const deadline = Date.now() + this.timeoutMs;
    for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 1.5, MAX_PAUSE_MS)) {
      try {
        return await attempt();
      } catch (error) {
        if (!(error instanceof LinkError) || error.kind === 'refused' || Date.now() > deadline) throw error;
      }
      if (pause === FIRST_PAUSE_MS) onRetry?.();
      // The pause is partly random, so that a class that started together does not keep retrying together.
      await new Promise((resolve) => setTimeout(resolve, pause * (0.5 + Math.random())));
    }
  }

  async #call<Body>(path: string, content?: Upload['content']): Promise<Body> {
    const answer = await this.send(path, {
      method: content ? 'PUT' : 'GET',
      headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/octet-stream' },
      body: content ?? null,
      signal: AbortSignal.timeout(content ? MAX_REQUEST_MS : Math.min(this.timeoutMs, MAX_REQUEST_MS)),
    }).catch(() => null);
    const body = await answer?.json().catch(() => null);
    if (answer?.ok && body) return body;
    throw failureOf(answer?.status ?? 0, body?.code ? body.message : null);
  }
}

/**
 * `message` is the API's own explanation. It is null if the answer came from a gateway, a proxy or a network's sign-in
 * page. `status` is 0 if nothing answered.
 */
function failureOf(status: number, message: string | null): LinkError {
  if (status === 429) return new LinkError('busy', 'The server is busy, or closed for now to keep within its budget.');
  if (status >= 500) return new LinkError('busy', message ?? 'The server has a fault. Try again later.');
  if (status >= 400)
    return new LinkError(
      'refused',
      message ?? `The server, or a proxy in front of it, answered with status ${status}.`,
    );
  return new LinkError('unreachable', 'You are offline, or the server cannot be reached.');
}
