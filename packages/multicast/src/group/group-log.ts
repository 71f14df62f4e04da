import { wait, type Steps } from '../base/steps.js'
import { Checkpoint } from '../format/generated/siftcast.js'
import type { Holding } from '../log/holding.js'
import type { Log } from '../log/log.js'
import type { Page } from '../log/reading.js'
import { isEpoch } from '../model/epoch.js'
import { REMOVAL_MARK } from '../model/event.js'
import { checkFounding, isId, type Founding } from '../model/group.js'
import { unpackJobs } from '../model/job-sets.js'
import type { Root } from '../replica/root.js'
import { RETRY_BUSY, type Respond } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Letters } from '../service/letters.js'

/** Above any checkpoint's, so that a root which was cut off cannot bring a removed group back. */
const REMOVAL_STAMP = 2 ** 48
const MAX_GAP_CHARS = 1024

/** One founding of a group. */
export interface GroupKey {
  readonly group: string
  readonly id: string
}

export interface StoredGroup extends GroupKey {
  readonly checkpoint: Checkpoint & { founding: Founding }
}

/** The log of a cell of groups, as its root uses it: the latest value of each key is a checkpoint, or a removal. */
export class GroupLog {
  constructor(
    private readonly context: Context,
    private readonly letters: Letters,
    readonly log: Log,
    readonly root: Root,
  ) {}

  /** A checkpoint passes for the last while the one that superseded it lies in a hole. */
  get isReadable(): boolean {
    return this.log.latest?.isReady === true && !this.root.holders.mayMendAny
  }

  isRemoved(key: GroupKey): boolean {
    return this.holdingOf(key)?.isMarker === true
  }

  /** Gives the checkpoints, bar those that `isKnown`. Undefined if one was replaced while it was being read. */
  *read(isKnown: (key: GroupKey) => boolean): Steps<StoredGroup[] | undefined> {
    const stored: StoredGroup[] = []
    for (const [text, holding] of [...(this.log.latest?.keys() ?? [])]) {
      const key = keyIn(text)
      if (key === undefined || holding.isMarker || isKnown(key)) continue
      const { segment, position } = holding
      const reading = { from: position, to: position + 1, maxBytes: Infinity }
      const { span } = yield* wait<Page>((done) => this.log.read(segment, reading, done))
      if (this.holdingOf(key) !== holding || !this.isReadable) return undefined
      const checkpoint = checkpointIn(span.entries[0]?.batch.events[0]?.copyPayload())
      if (checkpoint?.founding.id === key.id) stored.push({ ...key, checkpoint })
    }
    return stored
  }

  /** An entry with no `checkpoint` is a removal. Answers once all are held. */
  write(entries: readonly (GroupKey & { checkpoint?: Uint8Array })[], respond: Respond): void {
    const { log, root } = this
    const verdict = (): true | undefined => log.latest?.isReady === true || undefined
    const appendAll = (): void => {
      for (const { checkpoint, ...key } of entries) if (!this.isRemoved(key)) this.append(key, checkpoint)
    }
    if (root.hasResigned) respond(RETRY_BUSY)
    else root.take(verdict, appendAll, (answer) => this.context.defer('passAnswerOn', () => respond(answer)))
  }

  private append({ group, id }: GroupKey, payload: Uint8Array | undefined): void {
    const data = { group, id }
    const json = (payload === undefined ? REMOVAL_MARK : '') + JSON.stringify(data)
    const batch = this.letters.sign(
      'checkpoint',
      { domain: this.log.cell.domain, schemaVersion: 0 },
      { json, data, payload },
    )
    const stamp = Math.max(batch.header.timeMs, 1 + (this.holdingOf(data)?.rank.stamp ?? 0))
    this.root.appender.append(batch, {
      stamp: payload === undefined ? REMOVAL_STAMP : Math.min(stamp, REMOVAL_STAMP - 1),
    })
  }

  private holdingOf({ group, id }: GroupKey): Holding | undefined {
    return this.log.latest?.get(JSON.stringify([group, id]).slice(1, -1))?.holding
  }
}

/** The key of a latest value is the JSON of its parts. */
function keyIn(text: string): GroupKey | undefined {
  try {
    const [group, id] = JSON.parse(`[${text}]`) as unknown[]
    return typeof group === 'string' && typeof id === 'string' ? { group, id } : undefined
  } catch {
    return undefined
  }
}

function checkpointIn(bytes: Uint8Array | undefined): StoredGroup['checkpoint'] | undefined {
  try {
    const { founding, ...rest } = Checkpoint.decode(bytes ?? new Uint8Array())
    unpackJobs(rest.jobs)
    const epochs = rest.cells.flatMap(({ cursors, floor }) => [
      ...cursors.map(({ epoch }) => epoch),
      ...(floor ? [floor] : []),
    ])
    if (!epochs.every(isEpoch) || !rest.members.every(isId) || (rest.gap?.length ?? 0) > MAX_GAP_CHARS) return undefined
    return founding && { ...rest, founding: checkFounding(founding) }
  } catch {
    return undefined
  }
}
