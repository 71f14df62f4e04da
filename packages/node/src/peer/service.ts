import {
  serviceCapabilities,
  serviceDependencies,
  TypedEventEmitter,
  type Ed25519PrivateKey,
  type Startable,
} from '@libp2p/interface'
import type { Multiaddr } from '@multiformats/multiaddr'
import type { DefinedSchema, ParsedQuery, Schema } from '@siftcast/schema'
import type { AbortOptions, DomainOptions } from '../api/domain.js'
import { StoppedError, UsageError } from '../api/errors.js'
import type { BulkDomain, BulkQuery, LaunchOptions, OutboxControl, PeerStatus } from '../api/internal.js'
import type { Siftcast, SiftcastEvents, SiftcastInit, Warning } from '../api/peer.js'
import type { QueryOptions } from '../api/query.js'
import { parseAddresses } from '../base/addresses.js'
import { resolveConnectTimeout, resolveLimits } from '../base/limits.js'
import { ignoredOptions, resolveCallback, resolveSwitch, type OptionCheck } from '../base/options.js'
import { openDomain } from '../domain/open-domain.js'
import { peerIdOf } from '../keys/identity.js'
import type { SiftcastComponents } from '../network/components.js'
import { ownAddresses } from '../network/network.js'
import { RunningQuery } from '../query/running-query.js'
import { EarlyWarnings } from './early-warnings.js'
import { registerMetrics } from './metrics.js'
import { Session, type SessionConfig } from './session.js'

export interface ServiceInit
  extends
    SiftcastInit,
    Pick<LaunchOptions, 'settings' | 'outbox' | 'positionsDir' | 'discover' | 'networkKey' | 'signal'> {
  /** Signs in place of the node's own key. */
  signer?: Ed25519PrivateKey
  ownsNode?: boolean
}

export class Service extends TypedEventEmitter<SiftcastEvents> implements Startable {
  readonly [Symbol.toStringTag] = 'siftcast'
  readonly [serviceCapabilities] = ['siftcast']
  readonly [serviceDependencies] = ['@libp2p/identify']
  readonly id: string
  private readonly config: SessionConfig
  readonly earlyWarnings = new EarlyWarnings(this)
  private session: Session | undefined

  constructor(
    private readonly components: SiftcastComponents,
    init: ServiceInit,
  ) {
    super()
    const signer = init.signer ?? components.privateKey
    if (signer.type !== 'Ed25519') throw new UsageError(`siftcast signs with Ed25519; give the libp2p node such a key`)
    this.id = peerIdOf(signer)
    const waitsForNetwork = resolveSwitch('waitForNetwork', init.waitForNetwork, true)
    this.config = {
      waitsForNetwork,
      signer,
      bootstrap: [...new Set(parseAddresses(init.bootstrap, 'bootstrap').map(String))],
      connectTimeoutMs: waitsForNetwork ? resolveConnectTimeout(init.connectTimeoutMs) : Infinity,
      limits: resolveLimits(init.limits),
      settings: { ...init.settings, audit: resolveSwitch('audit', init.audit, false) },
      outbox: init.outbox,
      dataDir: init.dataDir,
      upgrade: { signal: init.signal, onUpgrade: resolveCallback('onUpgrade', init.onUpgrade) },
      positionsDir: init.positionsDir,
      networkKey: init.networkKey,
      ownsNode: init.ownsNode ?? false,
      discover: init.discover === true ? { networkKey: init.networkKey } : undefined,
      checkOptions: this.checkOptions,
      warnEarly: (warning) => this.earlyWarnings.add(warning),
      // Listeners run later, so that none of them finds the peer halfway through a step.
      emit: (type, detail) => queueMicrotask(() => this.tell(type, detail)),
    }
    if (components.metrics !== undefined) registerMetrics(components.metrics, () => this.session?.status())
  }

  readonly checkOptions: OptionCheck = (call, options) =>
    this.earlyWarnings.addIgnoredOptions(ignoredOptions(call, options))

  override addEventListener(...listening: Parameters<Siftcast['addEventListener']>): void {
    super.addEventListener(...listening)
    this.earlyWarnings.tellListeners()
  }

  async start(): Promise<void> {
    this.session = await Session.open(this.components, this.config)
  }

  afterStart(): void {
    this.running().join()
  }

  /** Connections are still open here, and gone by `stop`. A failure must not keep the host from stopping. */
  async beforeStop(): Promise<void> {
    await this.leave(undefined)
  }

  stop(): void {
    // All was done in `beforeStop`.
  }

  /** Drains and leaves the network. Gives the error that reports unacknowledged events, if there were any. */
  async leave(signal: AbortSignal | undefined): Promise<Error | undefined> {
    return this.session?.leave(signal)
  }

  addresses(): string[] {
    return ownAddresses(this.components).map((address) => `${address}/p2p/${this.components.peerId.toString()}`)
  }

  /** Where the sockets are bound, whatever is announced. */
  listening(): Multiaddr[] {
    return this.components.transportManager.getAddrs()
  }

  async ready({ signal }: AbortOptions = {}): Promise<void> {
    await this.running().joining.wait(signal)
  }

  async open(nameOrSchema: string | Schema | DefinedSchema, options: DomainOptions = {}): Promise<BulkDomain> {
    return openDomain(this.running(), nameOrSchema, options)
  }

  /** A schema's static types hold because every event is checked against it. */
  readonly domain = this.open.bind(this) as Siftcast['domain']

  query(query: string | ParsedQuery, options: QueryOptions = {}): BulkQuery {
    return new RunningQuery(this.running(), query, options)
  }

  status(): PeerStatus {
    return this.running().status()
  }

  outbox(): OutboxControl {
    return this.running().outbox()
  }

  private tell(type: keyof SiftcastEvents, detail: Warning | undefined): void {
    // History or a value is lost, so these must not pass unseen.
    if ((detail?.kind === 'schemaChange' || detail?.kind === 'value') && this.listenerCount('warning') === 0)
      console.warn(`siftcast: ${detail.message}`)
    this.safeDispatchEvent(type, { detail })
  }

  private running(): Session {
    if (this.session === undefined) throw new StoppedError('the libp2p node is not running; start it first')
    return this.session
  }
}

/** siftcast as a service of an app's own libp2p node, which needs `identify` beside it. */
export function siftcast(init: SiftcastInit = {}): (components: SiftcastComponents) => Siftcast {
  const { bootstrap, dataDir, onUpgrade, connectTimeoutMs, waitForNetwork, audit, limits } = init
  const ignored = ignoredOptions('siftcast', init)
  return (components) => {
    const known = { bootstrap, dataDir, onUpgrade, connectTimeoutMs, waitForNetwork, audit, limits }
    const service = new Service(components, known)
    service.earlyWarnings.addIgnoredOptions(ignored)
    return service
  }
}
