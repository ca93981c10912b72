/** Finds out which user of this machine has opened a connection to 127.0.0.1. Only Linux tells. */
import { readFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { endianness } from 'node:os';
import { errorCode } from '../core/error-code.ts';

const ROOT = 0;

/** Linux lists every TCP socket in these files. An IPv6 socket, as Java's are, knows 127.0.0.1 as ::ffff:127.0.0.1. */
const SOCKET_TABLES = [
  { path: '/proc/net/tcp', addressPrefix: [] },
  { path: '/proc/net/tcp6', addressPrefix: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff] },
];

/** An address as those files write it. On a little-endian machine, 127.0.0.1:8041 is `0100007F:1F69`. */
function tableAddress(prefix: number[], address = '', port = 0): string {
  const bytes = Buffer.from([...prefix, ...address.split('.').map(Number)]);
  if (endianness() === 'LE') bytes.swap32();
  return `${bytes.toString('hex')}:${port.toString(16).padStart(4, '0')}`.toUpperCase();
}

/** The lines of a table, without its heading. A system that has no such table gives none. */
async function linesOf(path: string): Promise<string[]> {
  try {
    return (await readFile(path, 'latin1')).trim().split('\n').slice(1);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return [];
    throw error;
  }
}

/** The id of the user who owns the other end of `socket`, or null on a system that does not list its sockets. */
async function peerUserOf({ localAddress, localPort, remoteAddress, remotePort }: Socket): Promise<number | null> {
  let listsSockets = false;
  for (const { path, addressPrefix } of SOCKET_TABLES) {
    const client = tableAddress(addressPrefix, remoteAddress, remotePort);
    const server = tableAddress(addressPrefix, localAddress, localPort);
    const lines = await linesOf(path);
    listsSockets ||= lines.length > 0;
    for (const line of lines.filter((each) => each.includes(` ${client} ${server} `))) {
      const [user, _timeout, inode] = line.trim().split(/\s+/).slice(7);
      // A socket that its program has closed has no inode, and may be listed as root's, whoever opened it.
      if (inode !== '0') return Number(user);
    }
  }
  if (listsSockets) throw new Error('The user at the other end of this connection could not be found.');
  return null;
}

/** Reading the tables takes milliseconds, so a connection that has passed is not checked again. */
const allowedSockets = new WeakSet<Socket>();

/** Root does not count as another user, since it can read the data folder anyway. */
export async function isFromAnotherUser(socket: Socket): Promise<boolean> {
  if (allowedSockets.has(socket)) return false;
  const user = await peerUserOf(socket);
  if (user !== null && user !== ROOT && user !== process.geteuid?.()) return true;
  allowedSockets.add(socket);
  return false;
}
