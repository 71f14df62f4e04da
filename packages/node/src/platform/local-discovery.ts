import { start, stop, type ComponentLogger, type PeerDiscovery, type PeerInfo } from '@libp2p/interface'
import type { AddressManager } from '@libp2p/interface-internal'
import { mdns } from '@libp2p/mdns'
import type { Multiaddr } from '@multiformats/multiaddr'
import { hmac } from '@noble/hashes/hmac.js'
import { sha256 } from '@noble/hashes/sha2.js'
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js'
import { messageOf } from '@siftcast/schema'
import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { networkInterfaces } from 'node:os'

const MDNS = { group: '224.0.0.251', port: 5353 }
/** Questions come quickly after a start or a change of network, since Wi-Fi loses many multicast packets. */
const FIRST_PAUSE_MS = 250
const LONGEST_PAUSE_MS = 8000
const WATCH_MS = 1000
const NEVER_MS = 2 ** 31 - 1

export interface LocalDiscoveryContext {
  networkSecret: Uint8Array | undefined
  logger: ComponentLogger
  /** Where this peer listens, each with its id. A light peer has none, so it asks and never answers. */
  addresses: () => Multiaddr[]
  onFound: (peer: PeerInfo) => void
  warn: (message: string) => void
}

/** A service's name has at most 15 characters. */
export function serviceTagOf(networkSecret: Uint8Array | undefined): string {
  if (networkSecret === undefined) return '_siftcast._udp.local'
  return `_sift-${bytesToHex(hmac(sha256, networkSecret, utf8ToBytes('siftcast mdns'))).slice(0, 10)}._udp.local`
}

const ownHosts = (): string[] =>
  Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address))

function ipOf(address: Multiaddr): string | undefined {
  const [host] = address.getComponents()
  return host?.name === 'ip4' || host?.name === 'ip6' ? host.value : undefined
}

/** Addresses that lead to this machine, such as loopback or a container bridge, are of use only if there is no other. */
export function usefulAddresses(addresses: readonly Multiaddr[], hosts: readonly string[]): Multiaddr[] {
  const numeric = addresses.filter((address) => ipOf(address) !== undefined)
  const elsewhere = numeric.filter((address) => {
    const ip = ipOf(address) ?? ''
    return !ip.startsWith('127.') && ip !== '::1' && !hosts.includes(ip)
  })
  return elsewhere.length > 0 ? elsewhere : numeric
}

/** Why mDNS cannot work now, which the library keeps to itself. This sends nothing. */
async function obstacleOn(port: number): Promise<string | undefined> {
  const socket = createSocket({ type: 'udp4', reuseAddr: true })
  let obstacle = `UDP port ${MDNS.port} is not free`
  try {
    await once(socket.bind(port), 'listening')
    obstacle = 'this machine has no multicast route; connect it to a network, or add a route to 224.0.0.0/4'
    socket.connect(MDNS.port, MDNS.group)
    await once(socket, 'connect')
    return undefined
  } catch (error) {
    return `${obstacle} (${messageOf(error)})`
  } finally {
    socket.close()
  }
}

/** Finds peers by mDNS. A peer answers its own questions too, and all hear the answers, so asking also announces. */
export class LocalDiscovery {
  private watchTimer: ReturnType<typeof setInterval> | undefined
  private askTimer: ReturnType<typeof setTimeout> | undefined
  private pauseMs = FIRST_PAUSE_MS
  private responder: PeerDiscovery | undefined
  private surroundings = ''
  private obstacle: string | undefined
  private isStopped = false

  constructor(private readonly context: LocalDiscoveryContext) {}

  start(): void {
    this.watchTimer = setInterval(() => void this.watch(), WATCH_MS)
    void this.watch()
  }

  /** Begins to ask anew if the machine's network or the peer's addresses have changed. */
  private async watch(): Promise<void> {
    const obstacle = await obstacleOn(this.responder === undefined || this.obstacle !== undefined ? MDNS.port : 0)
    const surroundings = [obstacle, ownHosts(), this.context.addresses()].join()
    if (this.isStopped || surroundings === this.surroundings) return
    if (obstacle !== undefined && obstacle !== this.obstacle) this.context.warn(`discovery is waiting: ${obstacle}`)
    this.surroundings = surroundings
    this.obstacle = obstacle
    this.pauseMs = FIRST_PAUSE_MS
    this.ask()
  }

  async stop(): Promise<void> {
    this.isStopped = true
    clearInterval(this.watchTimer)
    clearTimeout(this.askTimer)
    await stop(this.responder)
  }

  /** The library asks only at its start and at a fixed rate, and keeps to the interfaces it began with. So it is replaced. */
  private ask(): void {
    const { networkSecret, logger, addresses } = this.context
    const previous = this.responder
    const addressManager = { getAddresses: () => usefulAddresses(addresses(), []) } as AddressManager
    this.responder = mdns({ serviceTag: serviceTagOf(networkSecret), interval: NEVER_MS })({ addressManager, logger })
    this.responder.addEventListener('peer', ({ detail }) => this.hear(detail))
    start(this.responder)
      .finally(() => stop(previous))
      .catch((error: unknown) => logger.forComponent('siftcast:discovery').error('could not ask - %e', error))
    this.askLater()
    this.pauseMs = Math.min(2 * this.pauseMs, LONGEST_PAUSE_MS)
  }

  private askLater(): void {
    clearTimeout(this.askTimer)
    this.askTimer = setTimeout(() => this.ask(), this.pauseMs * (1 + Math.random() / 2))
  }

  private hear({ id, multiaddrs }: PeerInfo): void {
    if (this.isStopped) return
    // Somebody has asked, and one question serves all. So the traffic grows with the peers, and not with their square.
    if (this.pauseMs === LONGEST_PAUSE_MS) this.askLater()
    this.context.onFound({ id, multiaddrs: usefulAddresses(multiaddrs, ownHosts()) })
  }
}
