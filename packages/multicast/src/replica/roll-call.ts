import { Backoff } from '../base/backoff.js'
import type { Log } from '../log/log.js'
import { inShard, MAX_SHARDS, shardOf, shardsOf, type Cell } from '../model/cell.js'
import { shardingOf, type Sharding } from '../model/sharding.js'
import type { Link } from '../routing/link.js'
import type { Overlay } from '../routing/overlay.js'
import type { Requests, Respond } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Answer } from '../wire/messages.js'
import type { Standing } from './absentees.js'

const QUESTION = { type: 'rollCall' } as const

export interface RollCallParts {
  context: Context
  overlay: Overlay
  requests: Requests
}

interface Call {
  unanswered: number
  endedMs: number
}

/**
 * Only a home log leads readers to its shards, and it may have been lost with all its holders. The shards' next reports can be
 * a minute away. So until then, a home root that knows of none asks for them before it tells a reader so.
 */
export class RollCall {
  private last: Call = { unanswered: 0, endedMs: -Infinity }

  constructor(
    private readonly parts: RollCallParts,
    private readonly cell: Cell,
    private readonly onNews: (sharding?: Sharding) => void,
  ) {}

  /** Undefined if all have answered since then. If they have not been asked, they are now. */
  standingSince(sinceMs: number): Standing | undefined {
    if (this.last.endedMs < sinceMs) this.begin()
    const { endedMs, unanswered } = this.last
    return endedMs === Infinity ? 'waiting' : unanswered > 0 ? 'lacking' : undefined
  }

  private begin(): void {
    const { context, overlay } = this.parts
    const { cell } = this
    const call = (this.last = { unanswered: 0, endedMs: Infinity })
    this.await(call, context.settings.recoveryWindowMs)
    if (overlay.view.hasAllPeers) for (const hop of hopsTo(overlay.view.links())) this.ask(call, cell, hop)
    else for (const shard of shardsOf(cell, MAX_SHARDS)) this.ask(call, shard, undefined)
  }

  private ask(call: Call, cell: Cell, hop: Link | undefined): void {
    const { context, overlay, requests } = this.parts
    const backoff = new Backoff()
    const onAnswer: Respond = (answer) => {
      if (answer.type === 'sharded' && answer.sharding.widest > 0) this.onNews(answer.sharding)
      const isThere = hop === undefined || overlay.view.linkTo(hop.peer) !== undefined
      if (answer.type === 'retry' && isThere) return context.after('callRollAgain', backoff.next(), askNow)
      if (--call.unanswered === 0) this.end(call)
    }
    const askNow = (): void => {
      if (call.endedMs === Infinity)
        requests.askVia(hop && (overlay.view.linkTo(hop.peer) ?? hop), cell, QUESTION, onAnswer)
    }
    call.unanswered++
    askNow()
  }

  /** In steps, so that a time in which this peer was frozen counts for little. */
  private await(call: Call, leftMs: number): void {
    const { context } = this.parts
    const { heartbeatMs } = context.settings
    if (leftMs <= 0 || call.endedMs !== Infinity) return this.end(call)
    context.after('awaitRollCall', heartbeatMs, () => this.await(call, leftMs - heartbeatMs))
  }

  private end(call: Call): void {
    if (call.endedMs !== Infinity) return
    call.endedMs = this.parts.context.nowMs
    this.onNews()
  }
}

/**
 * Asked about a home cell, a peer answers from the `logs` that it keeps. A shard's root asks the peers that would hold the
 * shard too, since it may be new, and have yet to get the log from them.
 */
export function answerRollCall(
  { context, overlay, requests }: RollCallParts,
  cell: Cell,
  logs: Log[],
  replicas: number,
  respond: Respond,
): void {
  const home = inShard(cell, 0)
  if (shardOf(cell) === 0)
    return respond({ type: 'sharded', sharding: shardingOf(logs.filter((log) => inShard(log.cell, 0).id === home.id)) })
  const hops = hopsTo(overlay.view.byDistance(context.keyOf(cell)).slice(0, replicas - 1))
  const answers: Answer[] = []
  const onAnswer: Respond = (answer) => {
    if (answers.push(answer) < hops.length) return
    const sharding = shardingOf(answers.filter((each) => each.type === 'sharded'))
    const retry = sharding.widest === 0 ? answers.find(({ type }) => type === 'retry') : undefined
    respond(retry ?? { type: 'sharded', sharding })
  }
  for (const hop of hops) requests.askVia(hop, home, QUESTION, onAnswer)
}

/** This peer itself, and those of the links that can keep shards. */
function hopsTo(links: Link[]): (Link | undefined)[] {
  return [undefined, ...links.filter((link) => !link.isFirstRelease)]
}
