/** The site's `Session` in Node, with a storage, a network and a clock that a test controls. */
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { Session } from '../../web/state/session.ts';
import { toMove } from './visitor.ts';

function memoryStorage(contents, isFull) {
  const storage = { ...contents };
  function setItem(key, text) {
    if (isFull()) throw new DOMException('The storage is full.', 'QuotaExceededError');
    storage[key] = text;
  }
  return Object.defineProperties(storage, {
    setItem: { value: setItem },
    removeItem: { value: (key) => delete storage[key] },
  });
}

/**
 * A browser of the visitor with `key`. `device.fault(path, init)` may wait, and may give `drop` (before the server sees
 * the request), `lose` (after it acted), `twice`, or a `Response` to answer with.
 */
export function deviceFor(api, key, { hasLocks = true, contents = { 'game-suite.key': JSON.stringify(key) } } = {}) {
  const device = {
    storage: memoryStorage(contents, () => device.isFull),
    isFull: false,
    fault: () => undefined,
    isOffline: false,
    clockError: 0,
    requests: [],
  };
  const locks = {};
  const sleepers = [];
  const answers = [];
  /** Until the server has dealt with every request so far. */
  device.answered = () => nextTurn().then(() => Promise.all(answers.splice(0)));

  async function transport(path, init) {
    device.requests.push(path);
    const fault = device.isOffline ? 'drop' : await device.fault(path, init);
    if (fault instanceof Response) return fault;
    if (fault === 'drop') throw new TypeError('Failed to fetch');
    const request = () => api.request(path, init);
    const answering = fault === 'twice' ? request().then(request) : request();
    answers.push(answering);
    const answer = await answering;
    if (fault === 'lose') throw new TypeError('Failed to fetch');
    return answer;
  }

  function withLock(name, work) {
    if (!hasLocks) return work();
    const result = Promise.resolve(locks[name]).then(work);
    locks[name] = result.catch(() => {});
    return result;
  }

  device.setOffline = (isOffline) => {
    device.isOffline = isOffline;
    for (const wake of sleepers.splice(0)) wake();
  };

  device.openTab = () => {
    let isClosed = false;
    const session = new Session({
      transport: (path, init) => (isClosed ? Promise.reject(new TypeError('Closed')) : transport(path, init)),
      withLock,
      storage: () => device.storage,
      now: () => Date.now() + device.clockError,
      // Pauses are a hundredth of their length, but a tab that is closed never wakes, nor one that is offline until that changes.
      sleep: (ms) =>
        isClosed || device.isOffline ? new Promise((wake) => isClosed || sleepers.push(wake)) : sleep(ms / 100),
    });
    return Object.assign(session, {
      hearFromOtherTabs: () => session.replica.storage.reload(),
      close() {
        isClosed = true;
      },
      /** Until the server has every change, and every read has been answered. */
      async settle() {
        do await nextTurn().then(() => session.sync.retryNow());
        while (session.replica.hasPending() || session.remote.stale.size > 0);
      },
      play(id, moves) {
        for (const move of moves) session.act(id, { type: 'move', ...toMove(move) });
      },
      notices: () => [...session.replica.notices.all.value.values()],
    });
  };
  return device;
}
