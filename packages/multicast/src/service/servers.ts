import { bindFilter, createCache, formatDuration } from '@siftcast/schema'
import { serversCell } from '../model/cell.js'
import type { NewEvent } from '../model/event.js'
import { mayPublish, strangerTo, type KnownSchemas } from '../model/schema-record.js'
import type { Overlay } from '../routing/overlay.js'
import { gatewayLacks, LOST, RETRY_BUSY, type Respond } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Failure } from '../runtime/effects.js'
import type { Trees } from '../tree/trees.js'
import type { Invocation } from '../wire/messages.js'
import { eventIn, idOf, refusalOfLetter, type Letters } from './letters.js'
import { Server, type ServerInit, type ServerOwner } from './server.js'

/** So many of the last requests are known again if another peer replays them. */
const REMEMBERED_REQUESTS = 65_536

interface Taken {
  readonly server: Server
  readonly id: string
  readonly deadlineMs: number
  /** Undefined once the time is up. */
  respond: Respond | undefined
}

export interface ServersParts {
  context: Context
  schemas: KnownSchemas
  overlay: Overlay
  trees: Trees
  letters: Letters
}

/** This peer's servers, and the requests that its application has in hand. */
export class Servers implements ServerOwner {
  private readonly servers = new Map<number, Server>()
  private readonly taken = new Map<number, Taken>()
  private readonly seen = createCache<true>(REMEMBERED_REQUESTS)

  constructor(private readonly parts: ServersParts) {}

  add(domain: string, init: ServerInit): void {
    const server = new Server(this, serversCell(domain), init, this.parts.context.nowMs)
    this.servers.set(init.server, server)
    this.review(server)
    this.bind(server)
  }

  /** What it has in hand may still be answered. */
  remove(id: number): void {
    const server = this.servers.get(id)
    if (server === undefined) return
    this.servers.delete(id)
    this.parts.trees.leave(server.cell, server)
  }

  respond(request: number, event: NewEvent, failed: boolean): void {
    const taken = this.taken.get(request)
    if (taken === undefined) return
    this.taken.delete(request)
    const { server, id, respond } = taken
    server.pending--
    const subject = { domain: server.cell.domain, schemaVersion: 0, inReplyTo: id, ...(failed && { failed }) }
    respond?.({ type: 'replied', batch: this.parts.letters.sign('reply', subject, event) })
  }

  onRequest(server: Server, { batch, timeoutMs }: Invocation, respond: Respond): void {
    const { context } = this.parts
    const id = idOf(batch)
    const reason = refusalOfLetter(context, this.parts.schemas, batch)
    if (reason !== undefined) return respond({ type: 'refused', reason })
    if (this.isReplay(id)) return respond(LOST)
    const event = this.isOpen(server) ? eventIn(batch) : undefined
    if (event === undefined || server.want?.matches(event.data) !== true) return respond({ type: 'unserved' })
    if (server.pending >= server.init.maxPending) return respond(RETRY_BUSY)
    this.seen.set(id, true)
    server.pending++
    const request = context.nextId()
    this.taken.set(request, { server, id, deadlineMs: context.nowMs + timeoutMs, respond })
    context.emit({ type: 'requested', server: server.init.server, request, event, timeoutMs })
  }

  onInForce({ init }: Server): void {
    this.parts.context.emit({ type: 'serving', server: init.server })
  }

  onRefused(server: Server, limit: string): void {
    this.end(server, { kind: 'refused', message: limit })
  }

  onSchema(domain: string): void {
    for (const server of this.servers.values()) {
      if (server.cell.domain !== domain) continue
      this.review(server)
      this.bind(server)
    }
  }

  tick(): void {
    const { nowMs, settings } = this.parts.context
    for (const [request, taken] of this.taken) {
      if (nowMs < taken.deadlineMs) continue
      taken.respond?.(LOST)
      taken.respond = undefined
      if (!this.isOpen(taken.server)) this.taken.delete(request)
    }
    for (const server of this.servers.values()) {
      this.review(server)
      if (server.isInForce || nowMs - server.startedMs < settings.acknowledgeTimeoutMs) continue
      const message = `the server was not confirmed within ${formatDuration(settings.acknowledgeTimeoutMs)}; check that the network is up`
      this.end(server, { kind: 'unanswered', message })
    }
  }

  stop(failure: Failure): void {
    for (const server of this.servers.values()) this.end(server, failure)
    for (const { respond } of this.taken.values()) respond?.(LOST)
    this.taken.clear()
  }

  private isOpen({ init }: Server): boolean {
    return this.servers.has(init.server)
  }

  private isReplay(id: string): boolean {
    return this.seen.get(id) !== undefined
  }

  /** Ends a server that no request could reach, or whose replies nobody would accept. */
  private review(server: Server): void {
    const { context, schemas, overlay } = this.parts
    const { domain } = server.cell
    const route = overlay.routeTo(server.cell)
    if (!mayPublish(domain, schemas.get(domain), context.signer))
      this.end(server, { kind: 'refused', message: strangerTo(domain, context.signer) })
    else if (typeof route === 'object' && route.isFirstRelease)
      this.end(server, { kind: 'refused', message: gatewayLacks(route, server.cell) })
  }

  private bind(server: Server): void {
    const { context, schemas, trees } = this.parts
    const { cell, want: before } = server
    const want = bindFilter(server.init.filter, schemas.get(cell.domain)?.schema)
    if (!this.isOpen(server) || want.text === before?.text) return
    server.want = want
    trees.update(cell, server, context.nextId(), [want], before === undefined ? [] : [before])
  }

  private end(server: Server, failure: Failure): void {
    if (!this.isOpen(server)) return
    this.remove(server.init.server)
    this.parts.context.emit({ type: 'serverEnded', server: server.init.server, failure })
  }
}
