import { formatDuration, LIMITS } from '@siftcast/schema'
import type { Log } from '../log/log.js'
import type { Batch } from '../model/batch.js'
import { GROUPS_INDEX, type Cell } from '../model/cell.js'
import { mayHavePublished, mayPublish, ownerOf, replicasOf, strangerTo } from '../model/schema-record.js'
import { WHOLE } from '../model/sharding.js'
import type { Link } from '../routing/link.js'
import type { Overlay } from '../routing/overlay.js'
import { RETRY_BUSY, type Requests, type Respond } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Schemas } from '../schemas/schemas.js'
import type { Answer, Question } from '../wire/messages.js'
import type { Standing } from './absentees.js'
import { countLog } from './counts.js'
import { readRecentPage, readsHistory, refuseHidden } from './hiding.js'
import type { Logs } from './logs.js'
import { readPage, type Pull } from './pages.js'
import { misfitOf } from './piece-room.js'
import { answerRollCall } from './roll-call.js'
import type { Root } from './root.js'
import { answerScan } from './scans.js'
import { ShardRoot } from './shard-root.js'
import { Splitter } from './splitter.js'

type LogQuestion = Extract<
  Question,
  {
    type:
      | 'publish'
      | 'pull'
      | 'scan'
      | 'survey'
      | 'feedKeys'
      | 'feedAgain'
      | 'lookUp'
      | 'count'
      | 'shardReport'
      | 'seal'
      | 'relieve'
      | 'rollCall'
  }
>

/** Answers the questions about a log that reach this peer as its root. */
export class Answers {
  constructor(
    private readonly context: Context,
    private readonly schemas: Schemas,
    private readonly logs: Logs,
    private readonly overlay: Overlay,
    private readonly requests: Requests,
  ) {}

  answer(cell: Cell, question: LogQuestion, respond: Respond, asker: Link | undefined): void {
    const { context, logs } = this
    if (cell.index === GROUPS_INDEX)
      return respond({ type: 'refused', reason: 'only its root reads or writes a cell of groups' })
    if (this.isHidden(cell) && readsHistory(question)) return respond(refuseHidden(cell))
    if (question.type === 'pull') return this.pull(cell, question, respond, asker)
    if (question.type === 'feedAgain') {
      const keeper = logs.find(cell)
      keeper?.root?.feeder?.startOver()
      return respond({ type: 'sharded', sharding: keeper?.log.sharding ?? WHOLE })
    }
    if (question.type === 'relieve') {
      const splitting = logs.find(cell)?.root?.splitting
      if (splitting instanceof Splitter) splitting.relieve(question.share)
      return respond({ type: 'held', subscribers: false })
    }
    if (question.type === 'rollCall') {
      const parts = { context, overlay: this.overlay, requests: this.requests }
      const replicas = replicasOf(this.schemas.known, cell.domain, context.settings)
      return answerRollCall(parts, cell, logs.logsOf(cell.domain), replicas, respond)
    }
    const keeper = logs.keeperOf(cell, asker?.peer)
    if (keeper === undefined) return respond({ type: 'refused', reason: logs.logLimit })
    const { root, log } = keeper
    if (root === undefined) return respond(RETRY_BUSY)
    const standing = (): Standing | undefined => logs.standingOf(log)
    switch (question.type) {
      case 'count':
        return respond(
          countLog(
            context,
            { log, root, standing: standing(), siblings: logs.sharingBytesWith(cell) },
            question,
            asker,
          ),
        )
      case 'scan': {
        const survey = (surveyed: Respond): void => root.survey({}, standing, surveyed)
        return answerScan(context, { log, root, survey }, question, asker, respond)
      }
      case 'survey':
        return root.survey(question, standing, respond)
      case 'seal':
        if (root.splitting instanceof ShardRoot) root.splitting.seal()
        // A home log that did not name this shard has led no key cell's `feedAgain` to it.
        if (question.after === 0) root.feeder?.startOver()
        return root.proclaim(question, respond)
      case 'shardReport':
        return root.onShardReport(question, respond)
      case 'lookUp':
        return root.keys.lookUp(question.key, standing, respond, asker)
      case 'feedKeys':
        return root.keys.feed(question.writes, respond)
      case 'publish':
        return this.publish(log, root, question, respond)
    }
  }

  /** Just after a start, a log keeps a hidden history past its time. */
  private isHidden(cell: Cell): boolean {
    const record = this.schemas.known.get(cell.domain)
    if (record?.hidden === undefined) return false
    return record.hidesHistory(this.context.wallMs) || this.logs.find(cell)?.log.history !== undefined
  }

  private pull(cell: Cell, pull: Pull, respond: Respond, asker: Link | undefined): void {
    const keeper = this.logs.find(cell)
    const source = keeper?.root && {
      log: keeper.log,
      order: keeper.root.order,
      length: keeper.root.appender.readableLength(keeper.log.segment(pull.epoch)),
    }
    const read = this.isHidden(cell) ? readRecentPage : readPage
    read(this.context, source, pull, asker, (answer) => {
      const isDamaged = answer.type === 'page' && answer.trim.damaged === true
      const mayWait = isDamaged && keeper?.root?.holders.mayMend(pull.epoch, pull.from) !== false
      // A value passes for the latest while the one that superseded it lies in a hole.
      respond(mayWait || (pull.latestOnly && keeper?.root?.holders.mayMendAny === true) ? RETRY_BUSY : answer)
    })
  }

  private publish(log: Log, root: Root, question: Extract<Question, { type: 'publish' }>, respond: Respond): void {
    if (log.isKeyCell) return respond({ type: 'refused', reason: 'a key cell takes events only from home roots' })
    const { domain } = log.cell
    if (ownerOf(domain) !== undefined) this.schemas.watch(domain)
    const { batch } = question
    const misfit = log.holdsPieces ? misfitOf(this.context, log, batch, 1 + this.overlay.view.size) : undefined
    if (misfit !== undefined) return respond({ type: 'refused', reason: misfit })
    // A holder with a newer schema may have left the batch out. That schema came ahead of its confirmation.
    const isDisowned = (): boolean => !mayHavePublished(this.schemas.known.get(domain), batch.header)
    root.publish(
      question,
      () => this.judge(batch),
      (answer) => respond(answer.type === 'held' && isDisowned() ? this.refuseStranger(batch) : answer),
    )
  }

  /** Whether a root may append the batch: true, a refusal, or undefined until it knows the owner's latest schema. */
  private judge(batch: Batch): Answer | true | undefined {
    const { domain, publisher, timeMs } = batch.header
    const { wallMs } = this.context
    const refusal = (reason: string): Answer => ({ type: 'refused', reason })
    // A piece has the time at which its upload began.
    if ((batch.purpose === 'piece' ? timeMs - wallMs : Math.abs(timeMs - wallMs)) > LIMITS.clockSkewMs) {
      const limit = formatDuration(LIMITS.clockSkewMs)
      return refusal(`the publisher's clock and the root's differ by more than the limit of ${limit}; set both right`)
    }
    if (ownerOf(domain) !== undefined && !this.schemas.isCurrent(domain)) return undefined
    return mayPublish(domain, this.schemas.known.get(domain), publisher) || this.refuseStranger(batch)
  }

  private refuseStranger({ header: { domain, publisher } }: Batch): Answer {
    this.context.counters.unauthorised++
    return { type: 'refused', reason: strangerTo(domain, publisher) }
  }
}
