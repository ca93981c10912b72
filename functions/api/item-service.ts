/** What can be done to a visitor's saves or stored profiles. Each change reads, and then makes a conditional write. */
import { randomId } from '../../core/ids.ts';
import { MAX_STORED } from '../../core/limits.ts';
import { invalidNameReason } from '../../core/names.ts';
import { idFor, type Visitor } from '../store/ids.ts';
import { compareNames, type NamedItem, type NamedItems, withUniqueNames } from '../store/named-items.ts';
import { type ListPage, toPage } from '../store/page.ts';
import { ApiError } from './errors.ts';
import { retry } from './retry.ts';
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

/** Gives the item as it should be. Giving back the same object leaves it alone. */
type Update<Content> = (old: NamedItem<Content>) => NamedItem<Content>;

export class ItemService<Content> {
  constructor(private readonly store: NamedItems<Content>) {}

  /** In the order of their names' bytes. */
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

  /** Stores under a free name, or replaces the revision that the request names. A replaced item keeps its `uid`. */
  put(
    visitor: Visitor,
    { name, replaces, requestId, uid: chosenUid, keepBoth }: Put,
    fields: (old?: NamedItem<Content>) => Pick<NamedItem<Content>, 'content' | 'counted'>,
  ): Promise<{ item: NamedItem<Content>; keptAs?: string | undefined }> {
    const revision = idFor(visitor, requestId);
    const uid = chosenUid ?? revision;
    return retry(async () => {
      const items = await this.all(visitor);
      const old = find(items, `~${uid}`) ?? (keepBoth ? undefined : find(items, idFromName(name)));
      // With `keepBoth`, a new item that is found by its uid has arrived before, and been replaced since.
      if (old && (old.storedBy === revision || (keepBoth && !replaces))) return { item: old };
      const clashes = old && (old.name !== name || old.revision !== replaces);
      if (clashes && !keepBoth) throw replaces ? this.#changed() : this.#taken(name);
      if ((!old || clashes) && items.length >= MAX_STORED)
        throw new ApiError('too-many', `You can keep ${MAX_STORED} ${this.store.kind}s. Delete one first.`);

      const namedAt = old?.name === name ? old.namedAt : now();
      const item = { uid, ...old, ...fields(old), name, namedAt, revision, storedBy: revision, updatedAt: now() };
      if (!keepBoth) {
        const written = await (old ? this.store.write(visitor, item, old) : this.#writeIfNameIsFree(visitor, item));
        return written && { item: written };
      }
      // The copy's uid follows from the revision that it keeps, so a repeat makes no second copy.
      const copyUid = idFor(visitor, `${uid} ${old?.revision}`);
      if (clashes) await this.store.write(visitor, { ...old, uid: copyUid, namedAt: now() });
      if (!(await this.store.write(visitor, item, old))) return null;
      const listed = await this.all(visitor);
      return { item: find(listed, `~${uid}`) ?? item, keptAs: find(listed, `~${copyUid}`)?.name };
    });
  }

  async rename(visitor: Visitor, id: string, name: string): Promise<NamedItem<Content>> {
    let first: NamedItem<Content> | undefined;
    return retry(async () => {
      const items = await this.all(visitor);
      const old = this.#found(find(items, first ? `~${first.uid}` : id));
      first ??= old;
      if (old.name === name) return old;
      if (old.name !== first.name) throw this.#changed();
      if (find(items, idFromName(name))) throw this.#taken(name);
      return this.#writeIfNameIsFree(visitor, { ...old, name, namedAt: now() }, old);
    });
  }

  async update(visitor: Visitor, id: string, change: Update<Content>): Promise<NamedItem<Content>> {
    return this.#found(await this.updateIfStored(visitor, id, change));
  }

  updateIfStored(visitor: Visitor, id: string, change: Update<Content>): Promise<NamedItem<Content> | undefined> {
    return retry(async () => {
      const old = find(await this.all(visitor), id);
      const changed = old && change(old);
      if (!changed || changed === old) return old;
      return this.store.write(visitor, { ...changed, revision: randomId(), updatedAt: now() }, old);
    });
  }

  async delete(visitor: Visitor, id: string, revision: string | undefined): Promise<void> {
    let item: NamedItem<Content> | undefined = await this.get(visitor, id);
    await retry(async () => {
      if (item && revision && item.revision !== revision) throw this.#changed();
      if (!item || (await this.store.delete(visitor, item))) return true;
      item = find(await this.all(visitor), `~${item.uid}`);
      return null;
    });
  }

  /** False if there was nothing to delete. */
  deleteAll(visitor: Visitor): Promise<boolean> {
    return this.store.deleteAll(visitor);
  }

  /**
   * Two requests can both find a name free, or both find room for one more. So each looks again after its write, and
   * takes the write back if it sees a rival. At least one of the two sees the other.
   */
  async #writeIfNameIsFree(
    visitor: Visitor,
    item: NamedItem<Content>,
    old?: NamedItem<Content>,
  ): Promise<NamedItem<Content> | null> {
    const written = await this.store.write(visitor, item, old);
    if (!written) return null;
    // If the table is too busy to look, the item stays: it is stored, and a list tells two of one name apart.
    const others = (await this.store.list(visitor).catch(() => [])).filter(({ uid }) => uid !== item.uid);
    if (!others.some(({ name }) => name === item.name) && (old || others.length < MAX_STORED)) return written;
    await (old ? this.store.write(visitor, old, written) : this.store.delete(visitor, written));
    return null;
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
