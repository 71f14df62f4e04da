import { Backoff } from '../base/backoff.js'
import type { Log } from '../log/log.js'
import { inShard, MAX_SHARDS, shardOf, shardsOf, type Cell } from '../model/cell.js'
import { shardingOf, WHOLE, type Sharding } from '../model/sharding.js'
import type { Link } from '../routing/link.js'
import type { Overlay } from '../routing/overlay.js'
import type { Requests, Respond } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Answer } from '../wire/messages.js'

const QUESTION = { type: 'rollCall' } as const

export interface RollCallParts {
  context: Context
  overlay: Overlay
  requests: Requests
}

/**
 * Only a home log leads readers to its shards, and it may have been lost with all its holders. The shards' next reports can be
 * a minute away. So until then, a home root that knows of none asks for them before it tells a reader so.
 */
export class RollCall {
  /** When the last one began that all have answered. */
  private answeredMs = -Infinity
  private isUnderWay = false
  private readonly backoff = new Backoff()

  constructor(
    private readonly parts: RollCallParts,
    private readonly cell: Cell,
    private readonly onEnded: (sharding: Sharding) => void,
  ) {}

  /** Whether all have been asked since then. If not, they are asked now. */
  covers(sinceMs: number): boolean {
    if (this.answeredMs < sinceMs && !this.isUnderWay) this.call()
    return this.answeredMs >= sinceMs
  }

  private call(): void {
    const { context, overlay } = this.parts
    const { cell } = this
    const askedMs = context.nowMs
    this.isUnderWay = true
    const end = (sharding: Sharding): void => {
      this.isUnderWay = false
      this.onEnded(sharding)
    }
    const onAnswer: Respond = (answer) => {
      if (answer.type !== 'sharded') return context.after('callRollAgain', this.backoff.next(), () => end(WHOLE))
      this.answeredMs = askedMs
      end(answer.sharding)
    }
    if (overlay.view.hasAllPeers) askAround(this.parts, [cell], overlay.view.links(), onAnswer)
    else askAround(this.parts, shardsOf(cell, MAX_SHARDS), [], onAnswer)
  }
}

/**
 * Asked about a home cell, a peer answers from the `logs` that it keeps. A shard's root asks the peers that would hold the
 * shard too, since it may be new, and have yet to get the log from them.
 */
export function answerRollCall(
  parts: RollCallParts,
  cell: Cell,
  logs: Log[],
  replicas: number,
  respond: Respond,
): void {
  const { context, overlay } = parts
  const home = inShard(cell, 0)
  if (shardOf(cell) > 0)
    return askAround(parts, [home], overlay.view.byDistance(context.keyOf(cell)).slice(0, replicas - 1), respond)
  respond({ type: 'sharded', sharding: shardingOf(logs.filter((log) => inShard(log.cell, 0).id === home.id)) })
}

/** Asks about each of `cells`, by its usual way and over each of `links`. The answer is the newest sharding, or a `retry`. */
function askAround({ requests }: RollCallParts, cells: Cell[], links: Link[], respond: Respond): void {
  const hops = [undefined, ...links.filter((link) => !link.isFirstRelease)]
  const answers: Answer[] = []
  const onAnswer: Respond = (answer) => {
    if (answers.push(answer) < cells.length * hops.length) return
    const sharding = shardingOf(answers.filter((each) => each.type === 'sharded'))
    const retry = sharding.widest === 0 ? answers.find(({ type }) => type === 'retry') : undefined
    respond(retry ?? { type: 'sharded', sharding })
  }
  for (const cell of cells) for (const hop of hops) requests.askVia(hop, cell, QUESTION, onAnswer)
}
