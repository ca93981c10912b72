import { isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';

/** To listen on this address is to listen on all of the machine's networks. */
export const EVERY_NETWORK = '0.0.0.0';

export function isEveryNetwork(host: string): boolean {
  return host === EVERY_NETWORK || host === '::';
}

export function urlOf(host: string, port: number | string): string {
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/**
 * Ranks an address by how likely other devices are to reach it. Wi-Fi at home and at school mostly uses 192.168.x.x or
 * 10.x.x.x, while Docker and WSL use 172.16.0.0/12.
 */
function likelihood(address: string): number {
  if (address.startsWith('192.168.')) return 2;
  return address.startsWith('10.') ? 1 : 0;
}

/** The addresses at which other devices reach a server that listens on `host`, the likeliest first. */
export function reachableAddresses(host: string, interfaces = networkInterfaces): string[] {
  if (!isEveryNetwork(host)) return [host];
  return Object.values(interfaces())
    .flatMap((addresses = []) => addresses.filter(({ family, internal }) => family === 'IPv4' && !internal))
    .map(({ address }) => address)
    .sort((a, b) => likelihood(b) - likelihood(a));
}
