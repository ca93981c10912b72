import type { Table } from '../aws/table.ts';
import { folderOf } from './names.ts';

export interface UploadEvent {
  key: string;
  /** The time in ISO 8601 with milliseconds, so that comparing two as strings compares the times. */
  time: string;
}

/** Records in DynamoDB which upload is the newest in each folder. The folder's `results.txt` is for that upload. */
export class Folders {
  constructor(private readonly table: Table) {}

  /**
   * Records an upload, unless a newer one is known. Uploads at the same time are ordered by key, so all workers agree.
   */
  async advance({ key, time }: UploadEvent): Promise<void> {
    const newest = `${time} ${key}`;
    await this.table.put(
      { ...itemKey(key), newest, key },
      {
        ConditionExpression: 'attribute_not_exists(newest) OR newest < :newest',
        ExpressionAttributeValues: { ':newest': newest },
      },
    );
  }

  async newestInFolderOf(key: string): Promise<string | null> {
    return (await this.table.get<{ key: string }>(itemKey(key)))?.key ?? null;
  }
}

/** The slash is added because the top folder's name is empty, and DynamoDB does not allow an empty key. */
function itemKey(key: string): { folder: string } {
  return { folder: `/${folderOf(key)}` };
}
