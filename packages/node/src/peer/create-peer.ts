import { platform } from '#platform'
import type { Libp2p } from '@libp2p/interface'
import { SiftcastError } from '@siftcast/schema'
import type { AbortOptions } from '../api/domain.js'
import { UsageError } from '../api/errors.js'
import type { LaunchedPeer, LaunchOptions } from '../api/internal.js'
import type { Peer, PeerOptions, Warning } from '../api/peer.js'
import { parseAddresses } from '../base/addresses.js'
import { ASYNC_DISPOSE } from '../base/async-dispose.js'
import { encodeKey, newSecret } from '../base/key-format.js'
import { ignoredOptions, resolveSwitch } from '../base/options.js'
import { identityOf } from '../keys/identity.js'
import { loadSecret } from '../keys/key-source.js'
import type { SiftcastComponents } from '../network/components.js'
import { createHost } from '../network/host.js'
import type { DataDirectory } from '../store/store.js'
import { Service } from './service.js'

async function identitySecret({ identity }: PeerOptions, directory: DataDirectory | undefined): Promise<Uint8Array> {
  if (identity !== undefined) return loadSecret('identity', identity)
  return directory?.identity() ?? newSecret()
}

/** Wraps the service so that `stop` also stops its libp2p node. */
function peerOf(node: Libp2p, service: Service): LaunchedPeer {
  let stopped: Promise<void> | undefined
  const stop = async (options: AbortOptions = {}): Promise<void> => {
    service.checkOptions('stop', options)
    const leaving = service.leave(options.signal)
    stopped ??= leaving.then(() => node.stop())
    await stopped
    const failure = await leaving
    if (failure !== undefined) throw failure
  }
  return {
    id: service.id,
    addresses: () => service.addresses(),
    domain: (nameOrSchema, options) => service.open(nameOrSchema, options),
    query: (query, options) => service.query(query, options),
    ready: (options) => service.ready(options),
    outbox: () => service.outbox(),
    status: () => service.status(),
    addEventListener: service.addEventListener.bind(service),
    removeEventListener: service.removeEventListener.bind(service),
    dispatchEvent: service.dispatchEvent.bind(service),
    safeDispatchEvent: service.safeDispatchEvent.bind(service),
    listenerCount: service.listenerCount.bind(service),
    stop,
    [ASYNC_DISPOSE]: () => stop(),
  }
}

async function launch(options: LaunchOptions): Promise<{ peer: LaunchedPeer; service: Service }> {
  options.signal?.throwIfAborted()
  const listen = parseAddresses(options.listen, 'listen')
  const announce = parseAddresses(options.announce, 'announce')
  if (listen.length === 0 && announce.length > 0) throw new UsageError('to announce an address, a peer must listen too')
  const discovers = resolveSwitch('discover', options.discover, false)
  if (discovers && platform.localDiscovery === undefined) {
    throw new UsageError('a browser cannot discover peers; leave out discover, and give a /ws bootstrap address')
  }
  if (!discovers && listen.length === 0 && parseAddresses(options.bootstrap, 'bootstrap').length === 0) {
    throw new UsageError('give a bootstrap address or discover to join a network, or a listen address to start one')
  }
  const directory = options.dataDir === undefined ? undefined : await platform.openDataDirectory(options.dataDir)
  const lastPorts = listen.length > 0 ? directory?.lastPorts : undefined
  const signer = identityOf(await identitySecret(options, directory))
  // A light peer connects under a throw-away id and only signs with its identity, so several can share one.
  const privateKey = listen.length > 0 ? signer : undefined
  // Read once, since its file may be a pipe.
  const networkKey =
    options.networkKey === undefined ? undefined : encodeKey('network', await loadSecret('network', options.networkKey))
  const { identify } = await import('@libp2p/identify')
  const node = await createHost(
    { privateKey, listen: (await lastPorts?.prefer(listen)) ?? listen, announce, networkKey, tls: options.tls },
    {
      identify: identify(),
      siftcast: (components: SiftcastComponents) =>
        new Service(components, { ...options, networkKey, signer, ownsNode: true }),
    },
  )
  await node.start()
  await lastPorts?.remember(node.services.siftcast.listening())
  return { peer: peerOf(node, node.services.siftcast), service: node.services.siftcast }
}

/** Starts a peer, without waiting for it to join. */
export async function launchPeer(options: LaunchOptions = {}): Promise<LaunchedPeer> {
  return (await launch(options)).peer
}

/** Starts a peer with a libp2p node of its own. By default it resolves once it has joined its network or started one. */
export async function createPeer(options: PeerOptions = {}): Promise<Peer> {
  const ignored = ignoredOptions('createPeer', options)
  try {
    const { peer, service } = await launch(options)
    await join(peer, options)
    service.earlyWarnings.addIgnoredOptions(ignored)
    return peer
  } catch (error) {
    // There is no peer to warn, and an ignored option may well be the cause.
    if (error instanceof SiftcastError && ignored.length > 0) error.message += ` (${ignored.join('; ')})`
    throw error
  }
}

async function join(peer: LaunchedPeer, options: PeerOptions): Promise<void> {
  const unheard = new Map<string, Warning>()
  // The newest of a kind says all, except that each of the store's names other damage.
  const keep = ({ detail }: CustomEvent<Warning>): void =>
    void unheard.set(detail.kind === 'store' ? detail.message : detail.kind, detail)
  peer.addEventListener('warning', keep)
  try {
    if (options.waitForNetwork !== false) await peer.ready(options)
  } catch (error) {
    await peer.stop()
    throw error
  }
  // The caller can listen only from now on, so the warnings of the join are given again.
  peer.removeEventListener('warning', keep)
  if (options.waitForNetwork !== false) unheard.delete('connect')
  // A network's first peer has joined already.
  const missedOnline = options.waitForNetwork === false && peer.status().ready
  platform.afterTurn(() => {
    if (missedOnline) peer.safeDispatchEvent('online')
    unheard.forEach((detail) => peer.safeDispatchEvent('warning', { detail }))
  })
}
