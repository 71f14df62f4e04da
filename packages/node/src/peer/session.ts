import { platform } from '#platform'
import type { Ed25519PrivateKey, Logger } from '@libp2p/interface'
import { bytesToHex, randomBytes } from '@noble/hashes/utils.js'
import { Codec, Core, type Settings } from '@siftcast/multicast'
import { raceSignal } from 'race-signal'
import type { KeySource } from '../api/domain.js'
import { NotAcknowledgedError, StoppedError, UsageError } from '../api/errors.js'
import type { NodeCounters, OutboxOptions, PeerStatus } from '../api/internal.js'
import type { SiftcastEvents, Warning } from '../api/peer.js'
import { settingsOf, type AllLimits } from '../base/limits.js'
import type { OptionCheck } from '../base/options.js'
import { withDeadline } from '../base/waiting.js'
import { Domains } from '../domain/domains.js'
import { PublishQueue } from '../domain/publish-queue.js'
import { Disk } from '../driver/disk.js'
import { Driver, type WorldEffect } from '../driver/driver.js'
import { cryptographyOf, peerIdOf } from '../keys/identity.js'
import { loadSecret } from '../keys/key-source.js'
import type { SiftcastComponents } from '../network/components.js'
import { Joining } from '../network/joining.js'
import { listens, Network, ownAddresses, type NetworkContext } from '../network/network.js'
import { Outbox } from '../outbox/outbox.js'
import type { OutboxStore } from '../store/outbox-store.js'
import type { DataDirectory, PeerStore, Store, UpgradeOptions } from '../store/store.js'

const ENTROPY_BYTES = 16
const LOOK_AROUND_MS = 2000

export interface SessionConfig {
  signer: Ed25519PrivateKey
  bootstrap: string[]
  connectTimeoutMs: number
  waitsForNetwork: boolean
  limits: AllLimits
  settings: Partial<Settings> | undefined
  dataDir: string | undefined
  upgrade: UpgradeOptions
  positionsDir: string | undefined
  outbox: OutboxOptions | undefined
  ownsNode: boolean
  networkKey: KeySource | undefined
  discover: NetworkContext['discover']
  checkOptions: OptionCheck
  /** For what the store has to say as it opens, before anyone can listen. */
  warnEarly: (warning: Warning) => void
  emit: (type: keyof SiftcastEvents, detail?: Warning) => void
}

/** One run of a peer, from its start to its stop: the core, and the parts that carry out its effects. */
export class Session {
  static async open(components: SiftcastComponents, config: SessionConfig): Promise<Session> {
    const directory = config.dataDir === undefined ? undefined : await platform.openDataDirectory(config.dataDir)
    const networkSecret = config.networkKey === undefined ? undefined : await loadSecret('network', config.networkKey)
    const outboxStore = directory?.outbox(peerIdOf(config.signer), networkSecret)
    const cryptography = cryptographyOf(config.signer)
    const onDamage = (message: string): void => config.warnEarly({ kind: 'store', message })
    // A light peer holds no history, so it leaves the store and its lock to a peer that listens.
    const store = listens(components)
      ? await directory?.openPeerStore({ ...config.upgrade, cryptography, onDamage })
      : undefined
    const session = new Session(components, config, directory, store, outboxStore)
    try {
      await session.disk?.recover()
      await session.network.start()
    } catch (error) {
      await session.release()
      throw error
    }
    return session
  }

  readonly counters: NodeCounters = {
    rejected: 0,
    undecryptable: 0,
    badFrames: 0,
    bytesSent: 0,
    bytesReceived: 0,
    bytesRelayed: 0,
  }
  readonly signerId: string
  readonly driver: Driver
  readonly joining: Joining
  readonly publishQueue: PublishQueue
  readonly domains: Domains
  private readonly network: Network
  private readonly disk: Disk | undefined
  private readonly ownOutbox: Outbox | undefined
  private readonly log: Logger
  private readonly coreStopped = Promise.withResolvers<undefined>()
  private readonly hurry = new AbortController()
  private hasBegun = false
  private leaving: Promise<Error | undefined> | undefined

  private constructor(
    private readonly components: SiftcastComponents,
    readonly config: SessionConfig,
    private readonly directory: DataDirectory | undefined,
    store: PeerStore | undefined,
    outboxStore: OutboxStore | undefined,
  ) {
    const cryptography = cryptographyOf(config.signer)
    this.signerId = peerIdOf(config.signer)
    const core = new Core({
      peer: components.peerId.toString(),
      signer: this.signerId,
      entropy: bytesToHex(randomBytes(ENTROPY_BYTES)),
      addresses: [],
      listens: listens(components),
      bootstrap: config.bootstrap,
      lookAroundMs: config.discover === undefined ? 0 : LOOK_AROUND_MS,
      cryptography,
      stores: store !== undefined,
      settings: { ...settingsOf(config.limits), ...config.settings },
    })
    this.log = components.logger.forComponent('siftcast')
    this.driver = new Driver(core, (effect) => this.perform(effect))
    this.joining = new Joining(config.bootstrap, config.connectTimeoutMs, this.warn, config.discover !== undefined)
    this.publishQueue = new PublishQueue(this.driver.input, config.limits)
    this.domains = new Domains(this.driver)
    this.ownOutbox =
      outboxStore &&
      new Outbox({ ...config.outbox, store: outboxStore, domains: this.domains, warn: this.warn }, config.limits)
    this.disk = store && new Disk(store, this.driver.input)
    this.network = new Network(components, {
      codec: new Codec(cryptography),
      counters: this.counters,
      ownsNode: config.ownsNode,
      discover: config.discover,
      maxRelayBytesPerSecond: config.limits.maxRelayBytesPerSecond,
      input: this.driver.input,
      warn: this.warn,
      needs: (link) => core.needs(link),
      status: () => this.status(),
      onBootstrapDial: (address, fault) => this.joining.record(address, fault),
    })
  }

  join(): void {
    this.hasBegun = true
    this.network.begin()
    this.driver.input({ type: 'start' })
  }

  /** May be called again, and any caller's signal cuts the waiting short. Gives the error about unsent events. */
  async leave(signal: AbortSignal | undefined): Promise<Error | undefined> {
    const leaving = (this.leaving ??= this.shutDown())
    await raceSignal(leaving, signal).catch(() => this.hurry.abort())
    return leaving
  }

  throwIfStopped(): void {
    if (this.leaving !== undefined) throw new StoppedError('the peer has stopped; start another')
  }

  readonly warn = (warning: Warning): void => {
    this.log('warning: %s', warning.message)
    if (warning.kind === 'store' && !this.hasBegun) this.config.warnEarly(warning)
    else this.config.emit('warning', warning)
  }

  status(): PeerStatus {
    return {
      ...this.driver.core.status(),
      addresses: ownAddresses(this.components),
      queuedBytes: this.publishQueue.queuedBytes,
      nodeCounters: { ...this.counters },
    }
  }

  outbox(): Outbox {
    if (this.ownOutbox === undefined) throw new UsageError('the outbox is kept on disk; give the peer a dataDir')
    return this.ownOutbox
  }

  async openPositionStore(domain: string, durable: string): Promise<Store> {
    const { positionsDir } = this.config
    const directory =
      this.directory ?? (positionsDir === undefined ? undefined : await platform.openDataDirectory(positionsDir))
    if (directory === undefined)
      throw new UsageError('a durable subscription keeps its position on disk; give the peer a dataDir')
    return directory.durables.open(domain, durable)
  }

  private perform(effect: WorldEffect): void {
    switch (effect.type) {
      case 'send':
      case 'close':
      case 'dial':
      case 'probe':
        return this.network.perform(effect)
      case 'published':
        return effect.call < 0 ? this.domains.perform(effect) : this.publishQueue.settle(effect)
      case 'store':
      case 'read':
      case 'recovered':
        return this.disk?.perform(effect)
      case 'ready':
        this.joining.succeed()
        return this.setOnline(true, !this.config.waitsForNetwork)
      case 'offline':
      case 'online':
        return this.setOnline(effect.type === 'online', true)
      case 'warning':
        return this.warn(effect.warning)
      case 'stopped':
        return this.coreStopped.resolve(undefined)
      default:
        return this.domains.perform(effect)
    }
  }

  private setOnline(isOnline: boolean, isNews: boolean): void {
    this.publishQueue.isOffline = !isOnline
    this.ownOutbox?.dispatcher.setOnline(isOnline)
    if (isNews) this.config.emit(isOnline ? 'online' : 'offline')
  }

  private async shutDown(): Promise<Error | undefined> {
    const stopped = new StoppedError('the peer has stopped; start another')
    // What was published before the join still gets its chance.
    const { signal } = this.hurry
    const [unsent] = await Promise.all([
      this.publishQueue.drain(signal),
      this.ownOutbox?.drain(signal),
      withDeadline(this.config.limits.drainTimeoutMs, signal, (due) => this.domains.closeWorkers(stopped, due)),
    ])
    this.joining.cancel(stopped)
    await Promise.all([this.ownOutbox?.dispatcher.stop(), this.domains.closeAll(stopped)])
    if (this.hasBegun) {
      this.driver.input({ type: 'stop' })
      // The core bounds the hand-over, and warns if it has to give up.
      await raceSignal(this.coreStopped.promise, signal).catch(() => undefined)
    }
    await this.release()
    if (unsent === 0) return undefined
    const events = unsent === 1 ? '1 event was' : `${unsent} events were`
    const message = `${events} not acknowledged before the peer stopped; check the network, and publish again`
    this.warn({ kind: 'unacknowledged', message })
    return new NotAcknowledgedError(message)
  }

  private async release(): Promise<void> {
    this.driver.halt()
    for (const result of await Promise.allSettled([this.network.stop(), this.disk?.close()])) {
      if (result.status === 'rejected') this.log.error('could not stop cleanly - %e', result.reason)
    }
  }
}
