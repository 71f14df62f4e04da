import { Auditor } from '../audit/auditor.js'
import { Witness } from '../audit/witness.js'
import { ProtocolError } from '../base/errors.js'
import { run } from '../base/steps.js'
import { Subscriptions } from '../delivery/subscriptions.js'
import { HOME_INDEX, isLaterCell, type Cell } from '../model/cell.js'
import type { SchemaRecord } from '../model/schema-record.js'
import { Publisher } from '../publish/publisher.js'
import { Answers } from '../replica/answers.js'
import { handOver } from '../replica/hand-over.js'
import { Logs } from '../replica/logs.js'
import type { Link } from '../routing/link.js'
import { Overlay } from '../routing/overlay.js'
import { Requests, type Respond } from '../routing/requests.js'
import { Context, type CoreInit } from '../runtime/context.js'
import type { Effect } from '../runtime/effects.js'
import type { Input, Now } from '../runtime/inputs.js'
import type { SegmentAudit, Status } from '../runtime/status.js'
import { OpenDomains } from '../schemas/open-domains.js'
import { Schemas } from '../schemas/schemas.js'
import { DiskFiles, MemoryFiles, type Files } from '../store/files.js'
import { Journal } from '../store/journal.js'
import { KnownPeers } from '../store/known-peers.js'
import { Trees } from '../tree/trees.js'
import type { Message, Question } from '../wire/messages.js'
import { refusalOf, STOPPED } from './refusals.js'
import { auditOf, report } from './report.js'
import { restore } from './restore.js'
import { Work } from './work.js'

/**
 * One peer of the protocol, as a state machine: it is given an input and the time, and answers with effects.
 * `handle` is not re-entrant, so inputs that arise while its effects are carried out must wait their turn.
 */
export class Core {
  private readonly context: Context
  private readonly overlay: Overlay
  private readonly requests: Requests
  private readonly trees: Trees
  private readonly journal: Journal
  private readonly files: DiskFiles | MemoryFiles
  private readonly knownPeers: KnownPeers
  private readonly schemas: Schemas
  private readonly domains: OpenDomains
  private readonly logs: Logs
  private readonly answers: Answers
  private readonly publisher: Publisher
  private readonly subscriptions: Subscriptions
  private readonly work: Work
  private readonly witness: Witness
  private readonly auditor: Auditor | undefined
  private state: 'new' | 'running' | 'stopping' | 'stopped' = 'new'
  private wakeMs: number | undefined

  constructor(init: CoreInit) {
    const context = (this.context = new Context(init))
    const known = new Map<string, SchemaRecord>()
    const overlay = (this.overlay = new Overlay(context, known, init, {
      routesChanged: this.reroute,
      linkEnded: (link, isLost) => this.onLinkEnded(link, isLost),
      split: (reason) => [this.subscriptions, this.work.groups].forEach((part) => part.onSplit(reason)),
      hasLogs: () => this.logs.all().length > 0,
      hasLargeLogs: () => this.logs.mayBeLarge,
    }))
    const requests = (this.requests = new Requests(context, known, overlay, (...asked) => this.answerAsRoot(...asked)))
    const trees = (this.trees = new Trees(context, overlay, requests, (cell) => this.logs.headsAsRoot(cell)))
    const journal = (this.journal = new Journal(context, init.stores ?? false))
    const files = (this.files = journal.enabled ? new DiskFiles(context, journal) : new MemoryFiles())
    this.knownPeers = new KnownPeers(context, known, journal, overlay)
    this.schemas = new Schemas(context, known, overlay, trees, journal, {
      isOpen: (domain) => this.domains.has(domain),
      hasLog: (domain) => this.logs.holds(domain),
      changed: (domain) => this.onSchemaChanged(domain),
      confirmed: () => this.logs.reroute(),
    })
    this.domains = new OpenDomains(context, requests, this.schemas)
    this.logs = new Logs({ context, overlay, requests, trees, journal, files }, this.schemas, this.knownPeers)
    this.answers = new Answers(context, this.schemas, this.logs, overlay, requests)
    this.publisher = new Publisher(context, known, requests)
    this.witness = new Witness(context, known, overlay, requests, trees, this.logs)
    const parts = { context, schemas: known, requests, trees }
    this.auditor = context.settings.audit ? new Auditor({ ...parts, overlay }) : undefined
    this.subscriptions = new Subscriptions({ ...parts, watcher: this.auditor?.checks }, overlay)
    const { schemas, logs, publisher, subscriptions } = this
    this.work = new Work({ context, overlay, requests, trees, schemas, logs, publisher, feeds: subscriptions.feeds })
  }

  handle(input: Input, now: Now): Effect[] {
    const refusal = this.state === 'stopping' || this.state === 'stopped' ? refusalOf(input) : undefined
    if (refusal !== undefined) return [refusal]
    if (this.state === 'stopped') return []
    const { context } = this
    // A peer that ran would have had its heartbeat in between.
    const paused = now.monotonicMs - context.nowMs > 2 * context.settings.heartbeatMs
    context.setTime(now)
    if (paused) this.overlay.links.excuseSilence()
    this.apply(input)
    // Until the start, all that is put off waits, writes included.
    return this.state === 'new' ? context.takeEffects() : this.settle()
  }

  status(): Status {
    const { context, overlay, requests, trees, logs, subscriptions } = this
    const rest = {
      openDomains: this.domains.names(),
      lanes: this.publisher.laneCount,
      groups: this.work.groups.figures(),
    }
    return report({ context, overlay, requests, schemas: this.schemas.known, trees, logs, subscriptions }, rest)
  }

  /** Its timers, counted by name. */
  waitingFor(): Record<string, number> {
    return this.context.waitingFor()
  }

  /** What other peers make this one keep. */
  quotasInUse(): Record<string, number> {
    const { children, filterWeight } = this.trees.admission
    const { quota: requestBytes, invocationQuota: invocationBytes } = this.requests
    const quotas = {
      children,
      filterWeight,
      requestBytes,
      invocationBytes,
      sessionHeads: this.logs.sessionHeads,
      channels: this.work.channels.quota,
      jobBytes: { used: this.work.groups.ledgerBytes },
    }
    return Object.fromEntries(Object.entries(quotas).map(([name, { used }]) => [name, used]))
  }

  /** The entries of each segment, of the home logs and the first release's index cells, that were appended from `sinceMs` on. For audits: it reads them all. */
  segments(sinceMs = Infinity, disk?: Pick<Files, 'read'>): SegmentAudit[] {
    return this.logs
      .all()
      .flatMap(({ log }) =>
        log.isKeyCell || (isLaterCell(log.cell) && log.cell.index !== HOME_INDEX)
          ? []
          : auditOf(this.context, log, sinceMs, disk ?? this.files),
      )
  }

  /** The greatest length that a subscription has heard of for a segment. */
  knownLength(subscription: number, epoch: string): number {
    const readers = this.subscriptions.get(subscription)?.feed?.readers ?? []
    return Math.max(0, ...readers.map(({ cursor }) => cursor?.find(epoch)?.known ?? 0))
  }

  get isFull(): boolean {
    return this.overlay.role === 'full'
  }

  /** Where a durable subscription would resume, given what has been `consumed`. Ask before `unsubscribe`. */
  positionOf(subscription: number): Uint8Array | undefined {
    return this.subscriptions.get(subscription)?.outlet.durable?.encode()
  }

  /** A short form of `positionOf`, which there is only between pages. */
  bookmarkOf(subscription: number): Uint8Array | undefined {
    return this.subscriptions.get(subscription)?.outlet.durable?.bookmark()
  }

  /** Whether, as far as this peer can tell, a live subscription has been given all that was published. */
  isCurrent(subscription: number): boolean {
    return this.overlay.online && this.subscriptions.get(subscription)?.feed?.isCurrent === true
  }

  needs(id: number): boolean {
    const link = this.overlay.links.get(id)
    return link !== undefined && this.overlay.links.needs(link)
  }

  private settle(): Effect[] {
    const effects = this.context.settle()
    if (this.state === 'stopped') return [...effects, { type: 'stopped' }]
    const { nextMs } = this.context.timers
    if (nextMs !== undefined && nextMs !== this.wakeMs) effects.push({ type: 'wake', atMs: nextMs })
    this.wakeMs = nextMs
    return effects
  }

  private apply(input: Input): void {
    const { context, overlay } = this
    const link = 'link' in input ? overlay.links.get(input.link) : undefined
    switch (input.type) {
      case 'restore': {
        const { journal, schemas, logs, knownPeers } = this
        return restore({ context, journal, schemas, recovery: logs.recovery, knownPeers }, input.records)
      }
      case 'recover':
        return run(this.logs.recovery.recover(input.files))
      case 'read':
        return this.files instanceof DiskFiles ? this.files.onRead(input) : undefined
      case 'start':
        this.state = 'running'
        overlay.start()
        return this.tick()
      case 'wake':
        this.wakeMs = undefined
        return context.timers.runDue(context.nowMs)
      case 'addresses':
        return overlay.onAddresses(input.addresses)
      case 'discovered':
        return input.nearby === true ? overlay.meet(input.contacts) : overlay.hear(input.contacts, false)
      case 'linkUp':
        return overlay.onLinkUp(input.link, input.peer, input.dial, input.relay)
      case 'linkDown':
        return link && overlay.links.end(link, 'lost')
      case 'dialFailed':
        return overlay.onDialFailed(input.dial, input.cause)
      case 'probed':
        return overlay.dialBack.onProbed(input.probe, input.reached)
      case 'received':
        return link && this.onReceived(link, input.messages)
      case 'congestion':
        if (link !== undefined) Object.assign(link, { congested: input.congested, congestedBy: input.by })
        return link && !input.congested ? this.trees.onRelieved(link) : undefined
      case 'stored':
        this.journal.onStored(input.write, input.error)
        if (input.error === undefined) return
        overlay.onStoreFailed()
        return this.logs.reroute()
      case 'consumed':
        return this.subscriptions.get(input.subscription)?.consume(input.items)
      case 'setFilter':
        return this.subscriptions.get(input.subscription)?.setFilter(input.filter, input.call)
      case 'unsubscribe':
        return this.subscriptions.remove(input.subscription)
      case 'stop':
        return this.stop()
      case 'open':
        return this.domains.open(input.call, input.domain, input.schema)
      case 'info':
        return this.domains.inform(input.call, input.domain, input.next)
      case 'publish':
        return this.publisher.publish(input.call, input.domain, input.events, input.id)
      case 'subscribe':
        return this.subscriptions.add(input)
      default:
        return this.work.apply(input)
    }
  }

  private onReceived(link: Link, messages: Message[]): void {
    link.heardMs = this.context.nowMs
    // It may bring the last answer that kept it open.
    if (link.isSpare) this.overlay.crowding.review()
    try {
      for (const message of messages) {
        if (!link.open) return
        this.context.load.count(message)
        this.onMessage(link, message)
      }
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error
      this.context.counters.violations++
      this.context.warn('violation', `dropped ${link.peer}, which broke the protocol: ${error.message}`)
      this.overlay.links.end(link, 'violation', error.message)
    }
  }

  private onMessage(link: Link, message: Message): void {
    if (link.incarnation === undefined && message.type !== 'hello') throw new ProtocolError('a peer did not say hello')
    switch (message.type) {
      case 'hello':
      case 'heartbeat':
      case 'goodbye':
      case 'askView':
      case 'view':
      case 'ping':
      case 'crowded':
      case 'askDialBack':
      case 'dialBack':
      case 'prepared':
      case 'seek':
      case 'call':
      case 'vouch':
      case 'split':
        return this.overlay.onMessage(link, message)
      case 'join':
      case 'joined':
      case 'leave':
      case 'redirect':
      case 'span':
      case 'progress':
        return this.trees.onMessage(link, message)
      case 'offer':
      case 'hold':
      case 'holding':
      case 'copy':
      case 'copied':
      case 'mend':
      case 'mended':
      case 'release':
      case 'decline':
        return this.logs.onMessage(link, message)
      case 'report':
      case 'lease':
      case 'hangUp':
        return this.work.channels.onMessage(link, message)
      case 'prepare':
        return this.logs.onPrepare(link)
      case 'schema':
        return this.schemas.onRecord(link, message.record)
      case 'request':
        return this.requests.onRequest(link, message.id, message.cell, message.question)
      case 'reply':
        return this.requests.onReply(link, message.id, message.answer)
    }
  }

  private answerAsRoot(cell: Cell, question: Question, respond: Respond, asker: Link | undefined): void {
    switch (question.type) {
      case 'locate':
        return respond({ type: 'located', root: cell.tapped ? this.trees.seats.assign(cell) : this.context.contact })
      case 'announce':
        return respond(this.schemas.onAnnounce(question.record, asker?.peer ?? this.context.peer))
      case 'audit':
        return this.witness.onAudit(cell, question, respond, asker)
      case 'invoke':
        return this.work.anycast.walk(cell, question, respond)
      case 'listGroups':
      case 'changeGroup':
        return this.work.groups.answer(cell, question, respond, asker?.peer)
      case 'publish':
      case 'count':
      case 'pull':
      case 'scan':
      case 'survey':
      case 'feedKeys':
      case 'feedAgain':
      case 'lookUp':
      case 'shardReport':
      case 'seal':
      case 'relieve':
      case 'rollCall':
        return this.answers.answer(cell, question, respond, asker)
    }
  }

  private onLinkEnded(link: Link, isLost: boolean): void {
    this.work.channels.onLinkEnded(link, isLost)
    this.requests.onLinkEnded(link)
    this.trees.onLinkEnded(link)
    this.logs.onLinkEnded(link)
    if (!link.leaving) return
    this.knownPeers.onLeft(link)
    this.context.defer('reroute', this.reroute)
  }

  private onSchemaChanged(domain: string): void {
    this.logs.onSchema(domain)
    this.domains.onChanged(domain)
    this.subscriptions.onSchema(domain)
    this.work.onSchema(domain)
  }

  /** Logs go first: a tree that becomes the root takes its heads from them. */
  private readonly reroute = (): void => {
    this.logs.reroute()
    this.work.groups.reroute()
    this.trees.reroute()
    this.schemas.replenish()
    this.knownPeers.save()
  }

  private tick(): void {
    this.context.load.tick(this.context.nowMs)
    this.requests.tick()
    this.trees.tick()
    this.logs.tick()
    this.publisher.tick()
    this.subscriptions.tick()
    this.work.tick()
    this.auditor?.tick(this.subscriptions.all())
    this.knownPeers.save()
    // Last, so that it closes only the links that none of the above has kept.
    this.overlay.tick()
    this.context.after('heartbeat', this.context.settings.heartbeatMs, () => this.tick())
  }

  private stop(): void {
    if (this.state === 'stopping') return
    this.state = 'stopping'
    this.publisher.stop()
    this.domains.stop()
    this.work.stop(STOPPED)
    for (const subscription of this.subscriptions.all()) subscription.end(STOPPED)
    handOver(this.context, this.overlay, this.logs, () => (this.state = 'stopped'))
  }
}
