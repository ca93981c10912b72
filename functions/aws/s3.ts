import { GetObjectCommand, type S3Client } from '@aws-sdk/client-s3';
import { isNamed } from './runtime.ts';

export interface BucketClient {
  s3: S3Client;
  name: string;
}

/**
 * Reads a small object into memory. Returns null if it is missing, or larger than `maxBytes`: people can write to the
 * bucket too, so any key may hold a huge file.
 */
export async function readText(
  { s3, name }: BucketClient,
  key: string,
  maxBytes: number,
): Promise<{ text: string; metadata: Record<string, string> } | null> {
  try {
    const { Body, ContentLength = 0, Metadata = {} } = await s3.send(new GetObjectCommand({ Bucket: name, Key: key }));
    if (ContentLength <= maxBytes) return { text: (await Body?.transformToString()) ?? '', metadata: Metadata };
    await Body?.transformToWebStream().cancel();
    return null;
  } catch (error) {
    if (isNamed(error, 'NoSuchKey')) return null;
    throw error;
  }
}
