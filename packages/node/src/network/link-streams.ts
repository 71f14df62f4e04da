import { platform } from '#platform'
import type { Connection, Logger, PeerId, Stream } from '@libp2p/interface'
import { peerIdFromString } from '@libp2p/peer-id'
import type { Codec, Effect, Input, Message } from '@siftcast/multicast'
import { createCache, printable } from '@siftcast/schema'
import type { NodeCounters } from '../api/internal.js'
import type { Warning } from '../api/peer.js'
import { isRelayed, relayOf } from '../base/addresses.js'
import type { DialFault } from './connect.js'
import { LinkStream, type LinkStreamContext } from './link-stream.js'
import type { StreamOpener } from './stream-opener.js'
import { Turns } from './turns.js'

const BACK_OFF_MS = 60_000
const BACKED_OFF_PEERS = 4096
const MiB = 1024 * 1024
/** With this many bytes waiting in all links, the slow ones are sent no more events. */
const CROWDED_BACKLOG = 64 * MiB
/** A burst of large events to many subscribers may pass the lasting bound, for as long as it takes them to read it. */
const MAX_BACKLOG = { lasting: 256 * MiB, burst: 1024 * MiB }
const BURST_MS = 10_000
/** A peer that has sent nothing for this long counts as idle. */
const IDLE_MS = 1

/** The faults that prove that the peer is not at an address. */
const REFUSALS: readonly DialFault[] = ['closedPort', 'otherPeer', 'otherProtocol']

export interface LinkStreamsContext {
  codec: Codec
  counters: NodeCounters
  log: Logger
  input: (input: Input) => void
  warn: (warning: Warning) => void
  mayClose: (connection: Connection) => boolean
}

function causeOf(faults: readonly DialFault[]): 'refused' | 'unreachable' | 'self' {
  if (faults.includes('self')) return 'self'
  return faults.every((fault) => REFUSALS.includes(fault)) ? 'refused' : 'unreachable'
}

/** All of a peer's links, under the numbers that the core knows them by. */
export class LinkStreams {
  private readonly links = new Map<number, LinkStream>()
  private readonly unflushed = new Set<LinkStream>()
  private readonly backedOffUntilMs = createCache<number>(BACKED_OFF_PEERS)
  private readonly linkContext: LinkStreamContext
  private backlog = 0
  private flushedMs = 0
  private withinBoundMs = performance.now()
  private lastId = 0
  private allClosed: PromiseWithResolvers<undefined> | undefined

  constructor(
    private readonly opener: StreamOpener,
    private readonly context: LinkStreamsContext,
  ) {
    this.linkContext = {
      ...context,
      turns: new Turns(),
      isCrowded: () => this.backlog > CROWDED_BACKLOG,
      flushSoon: (link) => this.flushSoon(link),
      flushIfIdle: () => {
        if (performance.now() - this.flushedMs > IDLE_MS) this.flush()
      },
      onBadFrame: (link, error) => {
        context.counters.badFrames++
        context.warn({ kind: 'violation', message: `dropped the peer ${link.peer}: ${printable(error.message)}` })
        this.close(link.id, error.message)
      },
      onClosed: (link) => {
        this.links.delete(link.id)
        if (this.links.size === 0) this.allClosed?.resolve(undefined)
      },
    }
  }

  /** Always tells the core the outcome. Gives the faults if the dial failed. */
  async dial(effect: Extract<Effect, { type: 'dial' }>): Promise<DialFault[]> {
    const { dial, peer, addresses, relay } = effect
    const { input, log } = this.context
    const shunned = peer !== undefined && this.isBackedOff(peer)
    const dialled = shunned
      ? undefined
      : await this.opener.dial(effect).catch((error: unknown) => log.error('could not dial - %e', error))
    if (dialled !== undefined && 'stream' in dialled && this.accept(dialled.stream, dialled.connection, dial)) return []
    const faults: DialFault[] = dialled !== undefined && 'faults' in dialled ? dialled.faults : ['silent']
    log('dialling %s at %s failed: %s', peer ?? 'a peer', relay ?? addresses.join(' '), faults.join(' '))
    input({ type: 'dialFailed', dial, cause: relay === undefined ? causeOf(faults) : 'unreachable' })
    return faults
  }

  accept(stream: Stream, connection: Connection, dial?: number): boolean {
    if (this.allClosed !== undefined || this.isBackedOff(connection.remotePeer.toString())) {
      this.refuse(stream, connection)
      return false
    }
    const link = new LinkStream(++this.lastId, connection, stream, this.linkContext)
    this.links.set(link.id, link)
    this.context.input({ type: 'linkUp', link: link.id, peer: link.peer, dial, relay: relayOf(connection.remoteAddr) })
    link.listen()
    return true
  }

  send(id: number, message: Message): void {
    this.links.get(id)?.send(message)
  }

  close(id: number, violation: string | undefined): void {
    const link = this.links.get(id)
    if (link === undefined || violation === undefined) return link?.close()
    this.context.log.error('%s broke the protocol: %s', link.peer, violation)
    this.backedOffUntilMs.set(link.peer, performance.now() + BACK_OFF_MS)
    for (const each of this.links.values()) {
      if (each.peer !== link.peer) continue
      each.abort(new Error(violation))
      if (this.context.mayClose(each.connection)) each.connection.abort(new Error(violation))
    }
  }

  /** The peers at the other end of these links, and their relays. */
  peersOf(isWanted: (id: number) => boolean): PeerId[] {
    return [...this.links.values()]
      .filter(({ id }) => isWanted(id))
      .flatMap(({ connection: { remotePeer, remoteAddr } }) => {
        const relay = relayOf(remoteAddr)
        return relay === undefined ? [remotePeer] : [remotePeer, peerIdFromString(relay)]
      })
  }

  /** The connection under each peer's newest direct link. */
  directConnections(): Map<string, Connection> {
    const direct = [...this.links.values()].filter(({ connection }) => !isRelayed(connection.remoteAddr))
    return new Map(direct.map(({ peer, connection }) => [peer, connection]))
  }

  /** Resolves once every link has sent what it had queued, or has been reset for taking too long. */
  async closeAll(): Promise<void> {
    this.allClosed = Promise.withResolvers()
    for (const link of this.links.values()) link.close()
    if (this.links.size > 0) await this.allClosed.promise
  }

  private flushSoon(link: LinkStream): void {
    if (this.unflushed.size === 0) {
      platform.afterTurn(() => {
        this.flush()
        this.boundBacklog()
      })
    }
    this.unflushed.add(link)
  }

  private flush(): void {
    const links = [...this.unflushed]
    if (links.length === 0) return
    this.unflushed.clear()
    for (const each of links) each.flush()
    this.flushedMs = performance.now()
  }

  /** Resets the fullest links. Their peers are not backed off: they may link again, and pull what they missed. */
  private boundBacklog(): void {
    this.backlog = 0
    for (const link of this.links.values()) this.backlog += link.backlog
    if (this.backlog <= MAX_BACKLOG.lasting) this.withinBoundMs = performance.now()
    const bound = performance.now() - this.withinBoundMs < BURST_MS ? MAX_BACKLOG.burst : MAX_BACKLOG.lasting
    if (this.backlog <= bound) return
    for (const link of [...this.links.values()].sort((a, b) => b.backlog - a.backlog)) {
      this.backlog -= link.backlog
      link.abort(new Error('too many bytes wait in all links'))
      if (this.backlog <= bound) return
    }
  }

  private refuse(stream: Stream, connection: Connection): void {
    const error = new Error('no link is wanted')
    stream.abort(error)
    if (this.context.mayClose(connection)) connection.abort(error)
  }

  private isBackedOff(peer: string): boolean {
    return performance.now() < (this.backedOffUntilMs.get(peer) ?? 0)
  }
}
