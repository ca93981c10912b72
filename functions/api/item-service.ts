/** What can be done to a visitor's saves or stored profiles. Each change reads, and then makes a conditional write. */
import { randomId } from '../../core/ids.ts';
import { MAX_STORED } from '../../core/limits.ts';
import { invalidNameReason } from '../../core/names.ts';
import { ignoreConflict, WriteConflict } from '../store/conflict.ts';
import { idFor, type Visitor } from '../store/ids.ts';
import { compareNames, type NamedItem, type NamedItems, withUniqueNames } from '../store/named-items.ts';
import { type ListPage, toPage } from '../store/page.ts';
import { ApiError } from './errors.ts';
import { retryOnConflict } from './retry.ts';
import type { Put } from './schemas.ts';
import { idFromName } from './view.ts';

const now = (): string => new Date().toISOString();

function nameIn(cursor: string): string {
  const name = Buffer.from(cursor, 'base64url').toString();
  if (invalidNameReason(name) || idFromName(name) !== cursor)
    throw new ApiError('invalid', 'That cursor is not from this list.');
  return name;
}

/** An `id` is a name in base64url, or `~` and a uid. */
function find<T extends NamedItem<unknown>>(items: T[], id: string): T | undefined {
  return items.find(({ name, uid }) => id === idFromName(name) || id === `~${uid}`);
}

/** Returns the changed item. If it returns `old` itself, nothing is written. */
type Update<Content> = (old: NamedItem<Content>) => NamedItem<Content>;

/** Returns the fields that a `put` stores. `old` is the item being replaced, if there is one. */
type Fields<Content> = (old?: NamedItem<Content>) => Pick<NamedItem<Content>, 'content' | 'counted'>;

interface PutResult<Content> {
  item: NamedItem<Content>;
  /** After a conflict: the name under which the replaced version was kept. */
  keptAs?: string | undefined;
}

/** A `put` with its ids filled in. The new `revision` is derived from the request's id, so a retry has the same one. */
interface PreparedPut<Content> extends Pick<Put, 'name' | 'replaces'> {
  uid: string;
  revision: string;
  fields: Fields<Content>;
}

function itemFrom<Content>(put: PreparedPut<Content>, old?: NamedItem<Content>): NamedItem<Content> {
  const { uid, name, revision, fields } = put;
  const namedAt = old?.name === name ? old.namedAt : now();
  return { uid, ...old, ...fields(old), name, namedAt, revision, storedBy: revision, updatedAt: now() };
}

/** Whether `old` is anything other than the item that the client meant to replace. */
function conflicts<Content>({ name, replaces }: PreparedPut<Content>, old: NamedItem<Content>): boolean {
  return old.name !== name || old.revision !== replaces;
}

export class ItemService<Content> {
  constructor(private readonly store: NamedItems<Content>) {}

  /** Sorted by the UTF-8 bytes of their names. */
  async all(visitor: Visitor): Promise<NamedItem<Content>[]> {
    return withUniqueNames(await this.store.list(visitor));
  }

  async page(visitor: Visitor, cursor: string | undefined): Promise<ListPage<NamedItem<Content>>> {
    const after = cursor === undefined ? '' : nameIn(cursor);
    const rest = (await this.all(visitor)).filter(({ name }) => compareNames(name, after) > 0);
    return toPage(rest, ({ name }) => idFromName(name));
  }

  async get(visitor: Visitor, id: string): Promise<NamedItem<Content>> {
    return this.#found(find(await this.all(visitor), id));
  }

  /** Creates an item, or replaces the revision that the request names. A replaced item keeps its `uid`. */
  put(visitor: Visitor, request: Put, fields: Fields<Content>): Promise<PutResult<Content>> {
    const { name, replaces, requestId, keepBoth } = request;
    const revision = idFor(visitor, requestId);
    const put = { name, replaces, uid: request.uid ?? revision, revision, fields };
    return retryOnConflict(() => (keepBoth ? this.#putKeepingBoth(visitor, put) : this.#putOrRefuse(visitor, put)));
  }

  async #putOrRefuse(visitor: Visitor, put: PreparedPut<Content>): Promise<PutResult<Content>> {
    const items = await this.all(visitor);
    const old = find(items, `~${put.uid}`) ?? find(items, idFromName(put.name));
    if (!old) {
      this.#refuseIfFull(items);
      return { item: await this.#writeIfNameIsFree(visitor, itemFrom(put)) };
    }
    const isRetry = old.storedBy === put.revision;
    if (isRetry) return { item: old };
    if (conflicts(put, old)) throw put.replaces ? this.#changed() : this.#taken(put.name);
    return { item: await this.store.write(visitor, itemFrom(put, old), old) };
  }

  /**
   * For a device that made the change offline, and cannot be asked what to do about a conflict. If another device has
   * changed the item, that version is kept as a copy. If the name is taken, `withUniqueNames` tells the two items
   * apart.
   */
  async #putKeepingBoth(visitor: Visitor, put: PreparedPut<Content>): Promise<PutResult<Content>> {
    const items = await this.all(visitor);
    const old = find(items, `~${put.uid}`);
    // If a request to create an item finds its uid in use, the request is a retry, even if the item has been replaced
    // since.
    const isRetry = old && (old.storedBy === put.revision || !put.replaces);
    if (isRetry) return { item: old };
    const needsCopy = old && conflicts(put, old);
    if (!old || needsCopy) this.#refuseIfFull(items);

    // The copy's uid is derived from the revision that it keeps, so a retry finds the copy there and makes no second
    // one.
    const copyUid = idFor(visitor, `${put.uid} ${old?.revision}`);
    if (needsCopy) await this.store.write(visitor, { ...old, uid: copyUid, namedAt: now() }).catch(ignoreConflict);
    const item = itemFrom(put, old);
    await this.store.write(visitor, item, old);
    const listed = await this.all(visitor);
    return { item: find(listed, `~${put.uid}`) ?? item, keptAs: find(listed, `~${copyUid}`)?.name };
  }

  async rename(visitor: Visitor, id: string, name: string): Promise<NamedItem<Content>> {
    let firstRead: NamedItem<Content> | undefined;
    return retryOnConflict(async () => {
      const items = await this.all(visitor);
      // A retry looks for the item by its uid, because `id` may be a name that the item no longer has.
      const old = this.#found(find(items, firstRead ? `~${firstRead.uid}` : id));
      firstRead ??= old;
      if (old.name === name) return old;
      if (old.name !== firstRead.name) throw this.#changed();
      if (find(items, idFromName(name))) throw this.#taken(name);
      return this.#writeIfNameIsFree(visitor, { ...old, name, namedAt: now() }, old);
    });
  }

  async update(visitor: Visitor, id: string, change: Update<Content>): Promise<NamedItem<Content>> {
    return this.#found(await this.updateIfStored(visitor, id, change));
  }

  updateIfStored(visitor: Visitor, id: string, change: Update<Content>): Promise<NamedItem<Content> | undefined> {
    return retryOnConflict(async () => {
      const old = find(await this.all(visitor), id);
      const changed = old && change(old);
      if (!changed || changed === old) return old;
      return this.store.write(visitor, { ...changed, revision: randomId(), updatedAt: now() }, old);
    });
  }

  /** If `revision` is given, the item is deleted only if it still has that revision. */
  async delete(visitor: Visitor, id: string, revision: string | undefined): Promise<void> {
    let uid: string | undefined;
    await retryOnConflict(async () => {
      const item = uid ? find(await this.all(visitor), `~${uid}`) : await this.get(visitor, id);
      // The item was there at the first attempt, and has been deleted since.
      if (!item) return;
      uid = item.uid;
      if (revision && item.revision !== revision) throw this.#changed();
      await this.store.delete(visitor, item);
    });
  }

  /** Returns how many items were deleted. */
  deleteAll(visitor: Visitor): Promise<number> {
    return this.store.deleteAll(visitor);
  }

  /**
   * Two requests at the same moment can both find a name free, or both find room for one more item. So each request
   * reads the list again after its write. If the list now has a duplicate or is over the limit, the request undoes its
   * write and throws a `WriteConflict`. At least one of the two requests sees the other's write.
   */
  async #writeIfNameIsFree(
    visitor: Visitor,
    item: NamedItem<Content>,
    old?: NamedItem<Content>,
  ): Promise<NamedItem<Content>> {
    const written = await this.store.write(visitor, item, old);
    // If this read fails, the write stands. At worst two items share a name, and `withUniqueNames` tells them apart.
    const listed = await this.store.list(visitor).catch(() => []);
    const others = listed.filter(({ uid }) => uid !== item.uid);
    const isDuplicate = others.some(({ name }) => name === item.name);
    const isOverLimit = !old && others.length >= MAX_STORED;
    if (!isDuplicate && !isOverLimit) return written;
    await (old ? this.store.write(visitor, old, written) : this.store.delete(visitor, written));
    throw new WriteConflict();
  }

  #refuseIfFull(items: NamedItem<Content>[]): void {
    if (items.length >= MAX_STORED)
      throw new ApiError('too-many', `You can keep ${MAX_STORED} ${this.store.kind}s. Delete one first.`);
  }

  #found(item: NamedItem<Content> | undefined): NamedItem<Content> {
    if (!item) throw new ApiError('not-found', `There is no such ${this.store.kind}.`);
    return item;
  }

  #taken(name: string): ApiError {
    return new ApiError('exists', `There is already a ${this.store.kind} named “${name}”.`);
  }

  #changed(): ApiError {
    return new ApiError('stale', `That ${this.store.kind} has been changed since you last saw it.`);
  }
}
