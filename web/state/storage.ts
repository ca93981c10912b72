/**
 * Exposes the records in `localStorage` as signals, so that pages redraw when a record changes. If the browser forbids
 * storage, or the storage is full, records are kept in memory until the page closes.
 */
import { computed, type ReadonlySignal, signal } from '@preact/signals';

export const STORAGE_PREFIX = 'game-suite.';

/** Returns a truthy value if a parsed record really has the shape `T`. Throwing counts as a rejection. */
export type Validator<T> = (value: T) => unknown;

export interface StoredValue<T> {
  /** Null when the record is missing or damaged. */
  readonly value: T | null;
  set(value: T | null): void;
}

/**
 * A collection of values by id. Each value is a separate record, so two tabs that write different values cannot
 * overwrite each other's work.
 */
export interface StoredMap<T> {
  readonly all: ReadonlySignal<ReadonlyMap<string, T>>;
  set(id: string, value: T | null): void;
}

function parse<T>(text: string | undefined, isValid: Validator<T>): T | null {
  try {
    const value = JSON.parse(text ?? 'null');
    return value !== null && isValid(value) ? value : null;
  } catch {
    return null;
  }
}

export class DeviceStorage {
  /** Becomes true once the browser has failed to read or write a record. */
  readonly isUnavailable = signal(false);
  /** The JSON text of every record, by name. */
  readonly #texts = signal<ReadonlyMap<string, string>>(new Map());
  /** The records that the browser failed to store. */
  readonly #inMemory = new Map<string, string>();

  /** `open` is a function because, where storage is forbidden, even reading the global `localStorage` throws. */
  constructor(private readonly open: () => Storage) {
    this.reload();
  }

  /** Reads every record again, to pick up what other tabs have written. */
  reload(): void {
    const texts = new Map<string, string>();
    try {
      for (const [key, text] of Object.entries(this.open())) {
        if (key.startsWith(STORAGE_PREFIX)) texts.set(key.slice(STORAGE_PREFIX.length), text);
      }
    } catch {
      this.isUnavailable.value = true;
    }
    for (const [name, text] of this.#inMemory) texts.set(name, text);
    const old = this.#texts.peek();
    const hasChanged = old.size !== texts.size || [...texts].some(([name, text]) => old.get(name) !== text);
    if (hasChanged) this.#texts.value = texts;
  }

  get names(): string[] {
    return [...this.#texts.value.keys()];
  }

  value<T>(name: string, isValid: Validator<T>): StoredValue<T> {
    const text = computed(() => this.#texts.value.get(name));
    const parsed = computed(() => parse(text.value, isValid));
    return {
      get value() {
        return parsed.value;
      },
      set: (value) => this.write(name, value),
    };
  }

  /** The records whose names start with `prefix`. The rest of each name is its id. */
  map<T>(prefix: string, isValid: Validator<T>): StoredMap<T> {
    // Parsed values are cached by their text, so that a change to one record does not parse all the others again.
    let parsed = new Map<string, T | null>();
    const all = computed(() => {
      const texts = [...this.#texts.value].filter(([name]) => name.startsWith(prefix));
      parsed = new Map(texts.map(([, text]) => [text, parsed.get(text) ?? parse(text, isValid)]));
      const values = new Map<string, T>();
      for (const [name, text] of texts) {
        const value = parsed.get(text);
        if (value) values.set(name.slice(prefix.length), value);
      }
      return values;
    });
    return { all, set: (id, value) => this.write(prefix + id, value) };
  }

  /** Stores a record. A null `value` deletes the record. */
  write(name: string, value: unknown): void {
    const text = JSON.stringify(value);
    this.#inMemory.delete(name);
    try {
      if (value === null) this.open().removeItem(STORAGE_PREFIX + name);
      else this.open().setItem(STORAGE_PREFIX + name, text);
    } catch {
      if (value !== null) this.#inMemory.set(name, text);
      this.isUnavailable.value = true;
    }
    const texts = new Map(this.#texts.peek());
    if (value === null) texts.delete(name);
    else texts.set(name, text);
    this.#texts.value = texts;
  }

  /** Deletes all the site's records, apart from those named in `except`. */
  clear(except: string[]): void {
    this.reload();
    for (const name of this.names) if (!except.includes(name)) this.write(name, null);
  }
}
