import { isDiskFull } from '../../core/error-code.ts';
import { DISK_FULL, DISK_FULL_STATUS } from '../errors.ts';

const STATUSES = {
  AccessDenied: 403,
  BadDigest: 400,
  EntityTooLarge: 400,
  IncompleteBody: 400,
  InsufficientStorage: DISK_FULL_STATUS,
  InternalError: 500,
  InvalidArgument: 400,
  InvalidPart: 400,
  InvalidRange: 416,
  InvalidURI: 400,
  KeyTooLongError: 400,
  MalformedXML: 400,
  NoSuchBucket: 404,
  NoSuchKey: 404,
  NoSuchUpload: 404,
  NotImplemented: 501,
  PreconditionFailed: 412,
} as const;

export class S3Error extends Error {
  readonly status: number;

  constructor(
    readonly code: keyof typeof STATUSES,
    message: string,
  ) {
    super(message);
    this.status = STATUSES[code];
  }
}

export function toS3Error(error: unknown): S3Error {
  if (error instanceof S3Error) return error;
  if (isDiskFull(error)) return new S3Error('InsufficientStorage', DISK_FULL);
  return new S3Error('InternalError', (error as Error).message);
}
