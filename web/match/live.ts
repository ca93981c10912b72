/** Keeps an online match up to date: by WebSocket where that works, and by gentle polling where it does not. */
import { computed, signal } from '@preact/signals';
import ReconnectingSocket from 'partysocket/ws';
import type { Push, Subscribe } from '../../functions/live/messages.ts';
import { LIVE_STAGE } from '../../functions/site.ts';
import { onWake } from '../lib/time.ts';
import { session } from '../state/browser.ts';

export type ConnectionState = 'connecting' | 'live' | 'polling' | 'paused';

const MINUTE_MS = 60_000;
/** Subscribing again keeps the socket open, proves it alive, and makes up for a lost push. */
const HEARTBEAT_MS = 30_000;
const MAX_SILENCE_MS = 8000;
const MAX_RECONNECT_MS = 30_000;
const [MIN_POLL_MS, MAX_POLL_MS] = [2000, 10_000];
/** After this long with no move and no touch, the connection pauses, so that a forgotten tab costs nothing. */
const MAX_IDLE_MS = 15 * MINUTE_MS;
/** A host who is waiting for a friend stays connected far longer. */
const MAX_HOST_IDLE_MS = 12 * 60 * MINUTE_MS;
/** Once such a host has been idle for `MAX_IDLE_MS`, heartbeats and polls are this many times further apart. */
const HOST_SLOWDOWN = 6;
const MAX_FAILURES_BEFORE_POLLING = 2;

export class LiveConnection {
  readonly state = signal<ConnectionState>('connecting');
  readonly #socket = new ReconnectingSocket(`${location.origin.replace(/^http/, 'ws')}/${LIVE_STAGE}`, [], {
    startClosed: true,
    connectionTimeout: MAX_SILENCE_MS,
    // The jitter keeps pages that lost the server together from all reconnecting at once.
    minReconnectionDelay: 300 + Math.random() * 300,
    reconnectionDelayGrowFactor: 2,
    maxReconnectionDelay: MAX_RECONNECT_MS,
  });
  #failures = 0;
  #activeAt = Date.now();
  #isStopped = false;
  /** Either sends the next heartbeat, or reconnects if the last one gets no answer. */
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly matchId: string) {
    this.#socket.onopen = () => this.#subscribe();
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = () => this.#noteClosed();
  }

  /** Connects, and returns a function that disconnects. */
  start(): () => void {
    const touch = (): void => {
      this.#activeAt = Date.now();
      if (this.state.peek() === 'paused') this.#wake();
    };
    const version = computed(() => session.match(this.matchId)?.version);
    const stops = [onWake(() => this.#wake()), version.subscribe(touch)];
    const listening = new AbortController();
    for (const type of ['pointerdown', 'keydown']) addEventListener(type, touch, { signal: listening.signal });
    this.#socket.reconnect();
    this.#pollLater();

    return () => {
      this.#isStopped = true;
      this.#hangUp();
      listening.abort();
      for (const stop of stops) stop();
    };
  }

  get #idleFor(): number {
    return Date.now() - this.#activeAt;
  }

  get #shouldPause(): boolean {
    const match = session.match(this.matchId);
    const isWaitingHost = match?.you !== null && match?.seats.includes('free');
    return this.#idleFor > (isWaitingHost ? MAX_HOST_IDLE_MS : MAX_IDLE_MS);
  }

  #slowed(milliseconds: number): number {
    return this.#idleFor > MAX_IDLE_MS ? milliseconds * HOST_SLOWDOWN : milliseconds;
  }

  #wake(): void {
    this.#activeAt = Date.now();
    if (this.state.value === 'paused') this.state.value = 'connecting';
    void session.sync.refresh(this.matchId);
    if (this.#socket.readyState === WebSocket.OPEN) this.#subscribe();
    else this.#socket.reconnect();
  }

  #after(milliseconds: number, step: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(step, milliseconds);
  }

  #subscribe(): void {
    this.#after(MAX_SILENCE_MS, () => this.#socket.reconnect());
    const message: Subscribe = {
      action: 'subscribe',
      match: this.matchId,
      key: session.replica.key.value ?? undefined,
    };
    this.#socket.send(JSON.stringify(message));
  }

  /**
   * Any other message, such as an error from the gateway, is ignored. The timer then runs out, and the socket
   * reconnects.
   */
  #receive(push: Push): void {
    if (push.type === 'match') {
      this.#failures = 0;
      this.state.value = 'live';
      // A push does not say which seat is ours, so it can only update a match that the device has.
      if (session.replica.confirmedMatch(this.matchId)) session.remote.receiveMatch(push.match);
      void session.sync.run();
      this.#after(this.#slowed(HEARTBEAT_MS), () => this.#subscribe());
    } else if (push.type === 'refused') {
      // Subscribing again would be refused again, or would evict another tab. So poll until this tab next becomes
      // visible.
      this.#hangUp();
      this.state.value = 'polling';
      void session.sync.refresh(this.matchId);
    }
  }

  #noteClosed(): void {
    clearTimeout(this.#timer);
    if (!this.#socket.shouldReconnect) return;
    this.state.value = ++this.#failures >= MAX_FAILURES_BEFORE_POLLING ? 'polling' : 'connecting';
  }

  #hangUp(): void {
    clearTimeout(this.#timer);
    this.#socket.close();
  }

  /** Polls while the socket is not live. The longer the match has been idle, the longer the pause between polls. */
  #pollLater(): void {
    const pause = Math.min(Math.max(this.#idleFor / 10, MIN_POLL_MS), MAX_POLL_MS);
    setTimeout(() => {
      if (this.#isStopped) return;
      if (this.#shouldPause) {
        this.#hangUp();
        this.state.value = 'paused';
      } else if (this.state.value !== 'live' && !document.hidden) void session.sync.refresh(this.matchId);
      this.#pollLater();
    }, this.#slowed(pause));
  }
}
