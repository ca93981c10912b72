/** Serves as much of the S3 protocol as the judge, `submit` and `aws s3` use. Signatures are not verified. */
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

function targetOf(path: string, key: string): 'service' | 'bucket' | 'object' {
  if (path === '/') return 'service';
  return key ? 'object' : 'bucket';
}

/** The names in a query that choose the operation, in order. The SDK's `x-id` and a listing's options do not. */
function operationNames(query: URLSearchParams, key: string): string[] {
  const ignored = key ? ['x-id'] : ['x-id', ...LIST_OPTIONS];
  return [...query.keys()].filter((name) => !ignored.includes(name)).sort();
}

/** `ownUserOnly` is for a port that is no secret. Credentials cannot protect it, since the bucket accepts any. */
export function s3Handler(store: FolderStore, { ownUserOnly = false } = {}): RequestHandler {
  const uploads = new MultipartUploads(store);
  const CreationDate = new Date().toISOString();

  /**
   * Each key is a request's target, its method, and the sorted names in its query. For example,
   * `PUT /bucket/key?uploadId=7&partNumber=2` is `object PUT partNumber uploadId`.
   */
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
    // A query with an unknown name is refused. If `PUT ?tagging` were taken for a plain PUT, it would overwrite the
    // object with its tags.
    const operation = operations[[targetOf(path, key), request.method, ...operationNames(query, key)].join(' ')];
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
      // The rest of the upload is read first. A client that is cut off while it sends would see a broken connection,
      // and not this answer.
      if (code === 'InsufficientStorage') await readBody(request, 0);
      if (!request.complete) response.setHeader('connection', 'close');
      sendXml(response, { Error: { Code: code, Message: message } }, status);
    }
  };
}
