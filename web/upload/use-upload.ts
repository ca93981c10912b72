/** The state of the upload page. */
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { randomId } from '../../core/ids.ts';
import { MAX_UPLOAD_BYTES } from '../../core/limits.ts';
import {
  type ApiFetch,
  LinkClient,
  type LinkDetails,
  LinkError,
  type Receipt,
  type Upload,
  type UploadResult,
} from '../../core/links/client.ts';
import { UPLOAD_TOO_LARGE } from '../../core/links/link.ts';
import { API_PATH } from '../../functions/site.ts';
import { messageOf } from '../ui/task.ts';

export type UploadState =
  | { is: 'idle' }
  | { is: 'sending'; isRetrying: boolean }
  | { is: 'judging'; receipt: Receipt }
  | { is: 'done'; receipt: Receipt; outcome: UploadResult }
  /** `retry` resumes the same upload. It is missing when a retry could not help. */
  | { is: 'failed'; message: string; retry?: (() => void) | undefined };

/**
 * The link is `unknown` until the server has answered. The form is shown meanwhile, and the upload itself checks the
 * link.
 */
export type LinkState = { is: 'unknown' } | ({ is: 'open' } & LinkDetails) | { is: 'refused'; message: string };

/** How long a step is retried before the student is shown the failure. */
const PATIENCE_MS = 30_000;

const send: ApiFetch = (path, init) => fetch(API_PATH + path, init);
const isRefusal = (error: unknown): boolean => error instanceof LinkError && error.kind === 'refused';

/**
 * What the page keeps in the tab's history entry, so that a reload or Back finds it, and the next student does not. An
 * upload is kept until it has a receipt. Sending it a second time does no harm, because it has the same `requestId`.
 */
interface Kept {
  upload?: Upload;
  receipt?: Receipt;
}

async function contentOf(file: File): Promise<Uint8Array<ArrayBuffer>> {
  if (file.size > MAX_UPLOAD_BYTES) throw new LinkError('refused', UPLOAD_TOO_LARGE);
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    throw new LinkError('refused', `${file.name} cannot be read. Choose one file, and not a folder.`);
  }
}

export function useUpload(token: string): {
  link: LinkState;
  upload: UploadState;
  start(name: string, file: File): void;
} {
  const client = useMemo(() => new LinkClient(send, token, PATIENCE_MS), [token]);
  const [link, setLink] = useState<LinkState>({ is: 'unknown' });
  const [upload, setUpload] = useState<UploadState>({ is: 'idle' });
  const isShown = useRef(true);

  function attempt(step: () => Promise<void>): void {
    step().catch((error: unknown) => {
      const retry = isRefusal(error) ? undefined : () => attempt(step);
      setUpload({ is: 'failed', message: messageOf(error), retry });
    });
  }

  function awaitOutcome(receipt: Receipt): void {
    attempt(async () => {
      setUpload({ is: 'judging', receipt });
      setUpload({ is: 'done', receipt, outcome: await client.outcomeOf(receipt) });
    });
  }

  /** Once the student has left, the current history entry is another page's. */
  function keep(kept: Kept): void {
    if (isShown.current) history.replaceState(kept, '');
  }

  function deliver(upload: Upload): void {
    keep({ upload });
    attempt(async () => {
      setUpload({ is: 'sending', isRetrying: false });
      const receipt = await client.upload(upload, () => setUpload({ is: 'sending', isRetrying: true }));
      keep({ receipt });
      awaitOutcome(receipt);
    });
  }

  function start(name: string, file: File): void {
    keep({});
    setUpload({ is: 'sending', isRetrying: false });
    attempt(async () => deliver({ name, file: file.name, content: await contentOf(file), requestId: randomId() }));
  }

  useEffect(() => {
    client.details().then(
      (details) => setLink({ is: 'open', ...details }),
      (error: unknown) => isRefusal(error) && setLink({ is: 'refused', message: messageOf(error) }),
    );
    const kept: Kept = history.state ?? {};
    if (kept.receipt) awaitOutcome(kept.receipt);
    else if (kept.upload) deliver(kept.upload);
    return () => {
      isShown.current = false;
    };
  }, [client]);

  return { link, upload, start };
}
