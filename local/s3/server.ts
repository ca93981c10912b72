/** As much of the S3 protocol as the judge, `submit` and `aws s3` use. Signatures are not verified. */
import type { IncomingMessage, ServerResponse } from 'node:http';
import { BUCKET } from '../clients.ts';
import { isFromAwsClient, type RequestHandler, readBody } from '../http.ts';
import { isFromAnotherUser } from '../peer-user.ts';
import { S3Error, toS3Error } from './errors.ts';
import { keyIn } from './keys.ts';
import { LIST_OPTIONS, listObjects } from './list.ts';
import { MultipartUploads } from './multipart.ts';
import { deleteObject, deleteObjects, getObject, getTags, putObject, type S3Request } from './objects.ts';
import type { FolderStore } from './store.ts';
import { sendXml } from './xml.ts';

const OWN_USER_ONLY =
  'This bucket answers only the user who runs "game-suite serve". Run this as that user, or ask them for an upload link.';

/** `ownUserOnly` is for a port that is no secret. Credentials cannot protect it, since the bucket accepts any. */
export function s3Handler(store: FolderStore, { ownUserOnly = false } = {}): RequestHandler {
  const uploads = new MultipartUploads(store);
  const CreationDate = new Date().toISOString();

  /** By what is addressed, the method, and the names in the query. */
  const operations: Record<string, (call: S3Request) => unknown> = {
    'service GET': ({ response }) =>
      sendXml(response, { ListAllMyBucketsResult: { Buckets: { Bucket: { Name: BUCKET, CreationDate } } } }),
    'bucket HEAD': ({ response }) => response.end(),
    'bucket GET list-type': async ({ response, query }) => sendXml(response, await listObjects(store, BUCKET, query)),
    'bucket POST delete': deleteObjects,
    'object HEAD': getObject,
    'object GET': getObject,
    'object GET tagging': getTags,
    'object PUT': putObject,
    'object DELETE': deleteObject,
    'object POST uploads': (call) => uploads.create(call),
    'object PUT partNumber uploadId': (call) => uploads.addPart(call),
    'object POST uploadId': (call) => uploads.complete(call),
    'object DELETE uploadId': (call) => uploads.abort(call),
  };

  async function route(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    if (!isFromAwsClient(request))
      throw new S3Error('AccessDenied', 'This bucket answers AWS clients on this machine, and no web page.');
    if (ownUserOnly && (await isFromAnotherUser(request.socket))) throw new S3Error('AccessDenied', OWN_USER_ONLY);
    const [path = '', search] = (request.url ?? '').split(/\?(.*)/s);
    const query = new URLSearchParams(search);
    const key = path === '/' ? '' : keyIn(path);
    const target = path === '/' ? 'service' : key ? 'object' : 'bucket';
    // An unknown name is refused: a `PUT ?tagging` that was taken for a plain PUT would overwrite the object with its tags.
    const names = [...query.keys()].filter((name) => name !== 'x-id' && (key || !LIST_OPTIONS.includes(name)));
    const operation = operations[[target, request.method, ...names.sort()].join(' ')];
    if (!operation)
      throw new S3Error('NotImplemented', 'The local bucket only lists, gets, puts, copies and deletes objects.');
    return operation({ store, key, query, request, response });
  }

  return async (request, response) => {
    try {
      await route(request, response);
    } catch (error) {
      if (response.headersSent) throw error;
      const { code, message, status } = toS3Error(error);
      // A client that is cut off while it sends sees a broken connection, and not the answer.
      if (code === 'InsufficientStorage') await readBody(request, 0);
      if (!request.complete) response.setHeader('connection', 'close');
      sendXml(response, { Error: { Code: code, Message: message } }, status);
    }
  };
}
