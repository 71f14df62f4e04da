import { platform } from '#platform'
import type { Connection, PeerId } from '@libp2p/interface'
import type { Multiaddr } from '@multiformats/multiaddr'
import { WIRE_LIMITS, type Effect } from '@siftcast/multicast'
import type { KeySource } from '../api/domain.js'
import type { PeerStatus } from '../api/internal.js'
import { isRelayed, withoutPeer } from '../base/addresses.js'
import { loadSecret } from '../keys/key-source.js'
import type { LocalDiscovery } from '../platform/local-discovery.js'
import type { SiftcastComponents } from './components.js'
import type { DialFault } from './connect.js'
import { ConnectionSweep } from './connection-sweep.js'
import type { Discovery } from './discovery.js'
import { LinkStreams, type LinkStreamsContext } from './link-streams.js'
import { Relay } from './relay.js'
import { STATUS_PROTOCOL, statusHandler } from './status-protocol.js'
import { LINK_PROTOCOL, LINK_STREAM_OPTIONS, StreamOpener } from './stream-opener.js'

const ADDRESS_EVENTS = ['transport:listening', 'transport:close', 'self:peer:update'] as const
/** libp2p has no event for a change of the interfaces under a listener on 0.0.0.0. */
const ADDRESS_POLL_MS = 1000

export interface NetworkContext extends Omit<LinkStreamsContext, 'log' | 'mayClose'> {
  /** The libp2p node was made for siftcast alone, so every connection is ours to close. */
  ownsNode: boolean
  /** Looks on the local network for the peers that have this key. */
  discover: { networkKey: KeySource | undefined } | undefined
  maxRelayBytesPerSecond: number
  needs: (link: number) => boolean
  status: () => PeerStatus
  onBootstrapDial: (address: string, fault: DialFault | undefined) => void
}

export type NetworkEffect = Extract<Effect, { type: 'dial' | 'probe' | 'send' | 'close' }>

export function listens({ addressManager }: SiftcastComponents): boolean {
  return addressManager.getListenAddrs().length > 0
}

/** libp2p holds back a public address until another service has confirmed it. The dial-back does that for us. */
export function ownAddresses({ addressManager }: SiftcastComponents): string[] {
  const usable = addressManager
    .getAddressesWithMetadata()
    .filter(({ type, verified }) => verified || type === 'transport')
  return spell(usable.map(({ multiaddr }) => multiaddr).sort((a, b) => Number(isRelayed(a)) - Number(isRelayed(b))))
}

function spell(addresses: readonly Multiaddr[]): string[] {
  const texts = new Set(addresses.map((address) => withoutPeer(address).toString()))
  return [...texts].filter((text) => text.length <= WIRE_LIMITS.addressLength).slice(0, WIRE_LIMITS.addressesPerContact)
}

/** The core's side of a libp2p node: its protocols, addresses, dials and discovery. */
export class Network {
  private readonly opener: StreamOpener
  private readonly links: LinkStreams
  private readonly relay: Relay
  private discovery: Discovery | undefined
  private localDiscovery: LocalDiscovery | undefined
  private addressTimer: ReturnType<typeof setInterval> | undefined
  private sweep: ConnectionSweep | undefined
  private topology: string | undefined
  private addresses = ''

  constructor(
    private readonly components: SiftcastComponents,
    private readonly context: NetworkContext,
  ) {
    this.relay = new Relay(components, { ...context, linked: () => this.links.directConnections() })
    this.opener = new StreamOpener(components, {
      ownsNode: context.ownsNode,
      connectThrough: (relay, peer, signal) => this.relay.connect(relay, peer, signal),
    })
    const log = components.logger.forComponent('siftcast:links')
    this.links = new LinkStreams(this.opener, { ...context, log, mayClose: this.mayClose })
  }

  async start(): Promise<void> {
    const { registrar, events } = this.components
    await registrar.handle(
      LINK_PROTOCOL,
      (stream, connection) => void this.links.accept(stream, connection),
      LINK_STREAM_OPTIONS,
    )
    for (const event of ADDRESS_EVENTS) events.addEventListener(event, this.reportAddresses)
    const neededPeers = (): PeerId[] => this.links.peersOf(this.context.needs)
    this.sweep = new ConnectionSweep(this.components, {
      ownsNode: this.context.ownsNode,
      neededPeers,
      mayClose: this.mayClose,
    })
    // An app's node may meet siftcast peers by its own means.
    if (!this.context.ownsNode) {
      this.topology = await registrar.register(LINK_PROTOCOL, {
        onConnect: (peer) => void this.suggestKnown(peer),
        notifyOnLimitedConnection: true,
      })
    }
    await this.prepareLocalDiscovery()
    if (!listens(this.components)) return
    this.addressTimer = setInterval(this.reportAddresses, ADDRESS_POLL_MS)
    await registrar.handle(STATUS_PROTOCOL, statusHandler(this.context.status), { maxInboundStreams: 2 })
    await this.relay.serve()
    const { Discovery } = await import('./discovery.js')
    this.discovery = new Discovery(this.components, ({ id, multiaddrs }) => this.suggest(id, multiaddrs))
    await this.discovery.start()
  }

  async stop(): Promise<void> {
    const { registrar, events } = this.components
    for (const event of ADDRESS_EVENTS) events.removeEventListener(event, this.reportAddresses)
    if (this.topology !== undefined) registrar.unregister(this.topology)
    clearInterval(this.addressTimer)
    this.opener.stop()
    await Promise.all([this.links.closeAll(), this.discovery?.stop(), this.localDiscovery?.stop(), this.sweep?.stop()])
    await Promise.all([this.relay.stop(), registrar.unhandle(LINK_PROTOCOL), registrar.unhandle(STATUS_PROTOCOL)])
  }

  perform(effect: NetworkEffect): void {
    switch (effect.type) {
      case 'send':
        return this.links.send(effect.link, effect.message)
      case 'close':
        return this.links.close(effect.link, effect.violation)
      case 'dial':
        return void this.dial(effect)
      case 'probe':
        return void this.probe(effect)
    }
  }

  /** The core is about to start, and has to hear from now on what is around it. */
  begin(): void {
    this.reportAddresses()
    this.localDiscovery?.start()
  }

  private readonly reportAddresses = (): void => {
    const addresses = ownAddresses(this.components)
    if (addresses.join() === this.addresses) return
    this.addresses = addresses.join()
    this.context.input({ type: 'addresses', addresses })
  }

  private readonly mayClose = (connection: Connection): boolean =>
    this.context.ownsNode || this.opener.hasOpened(connection)

  private async dial(effect: Extract<Effect, { type: 'dial' }>): Promise<void> {
    const [fault] = await this.links.dial(effect)
    if (effect.peer === undefined) for (const address of effect.addresses) this.context.onBootstrapDial(address, fault)
    else if (fault !== undefined && effect.relay === undefined && effect.directOnly !== true)
      this.discovery?.search(effect.peer)
  }

  private async probe({ probe, peer, addresses }: Extract<Effect, { type: 'probe' }>): Promise<void> {
    const reached = await this.opener.probe(peer, addresses).catch(() => false)
    this.context.input({ type: 'probed', probe, reached })
  }

  private async prepareLocalDiscovery(): Promise<void> {
    const { discover, warn } = this.context
    if (discover === undefined) return
    const { peerId, transportManager, logger } = this.components
    this.localDiscovery = await platform.localDiscovery?.({
      networkSecret: discover.networkKey === undefined ? undefined : await loadSecret('network', discover.networkKey),
      logger,
      // What is announced is for callers from outside.
      addresses: () => transportManager.getAddrs().map((address) => address.encapsulate(`/p2p/${peerId.toString()}`)),
      onFound: ({ id, multiaddrs }) => this.suggest(id, multiaddrs, true),
      warn: (message) => warn({ kind: 'discovery', message }),
    })
  }

  private async suggestKnown(peer: PeerId): Promise<void> {
    const known = await this.components.peerStore.getInfo(peer).catch(() => undefined)
    if (known !== undefined) this.suggest(peer, known.multiaddrs)
  }

  private suggest(peer: PeerId, multiaddrs: readonly Multiaddr[], nearby = false): void {
    if (multiaddrs.length === 0 || peer.equals(this.components.peerId)) return
    this.context.input({
      type: 'discovered',
      contacts: [{ peer: peer.toString(), addresses: spell(multiaddrs) }],
      nearby,
    })
  }
}
