import type { LaunchedPeer } from '../../api/internal.js'
import { printStatus } from '../status-lines.js'

export const LOOPBACK = /^\/(?:ip4\/127\.|ip6\/::1\/|dns[46]?\/localhost\/)/
const PLAIN_TCP = /^\/(?:(?:ip4|dns)\/(?<host>[^/]+)|ip6\/(?<ip6>[^/]+))\/tcp\/(?<port>\d+)$/

/** Says that a listener has joined, and how others can join it. */
export function printReady(peer: LaunchedPeer): void {
  // Without the peer id, an address still works after a restart under a new identity.
  const addresses = peer.status().addresses
  const reachable = addresses.filter((address) => !LOOPBACK.test(address))
  const choice = reachable.length > 0 ? reachable : addresses
  const best = choice.find((address) => PLAIN_TCP.test(address)) ?? choice[0]
  if (best === undefined) return printStatus(`ready as ${peer.id}`)
  printStatus(`ready as ${peer.id}; others join with --bootstrap ${shortened(best)}`)
  if (reachable.length === 0) printStatus('note: loopback only; to let other machines in, listen on 0.0.0.0')
}

function shortened(address: string): string {
  const { host, ip6 = '', port } = PLAIN_TCP.exec(address)?.groups ?? {}
  return port === undefined ? address : `${host ?? `[${ip6}]`}:${port}`
}
