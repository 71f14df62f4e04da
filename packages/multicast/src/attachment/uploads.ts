import { obtain, type JsonObject } from '@siftcast/schema'
import { Backoff } from '../base/backoff.js'
import { Batch, type Attachment } from '../model/batch.js'
import { cellsOf, PIECES_INDEX, type Cell } from '../model/cell.js'
import type { NewEvent } from '../model/event.js'
import { keyOfNewEvent } from '../model/latest-key.js'
import { pieceCell, type PieceNote } from '../model/piece.js'
import { lackOfHistory, type KnownSchemas } from '../model/schema-record.js'
import type { Publisher } from '../publish/publisher.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Failure } from '../runtime/effects.js'
import type { Input } from '../runtime/inputs.js'

/** Roots that have changed since cost only some balance. */
const STRIPES_LIFE_MS = 30_000
/** The key of a longer one is left out of its pieces, which then stay until the history's bytes run out. */
const MAX_KEY_CHARS = 4096

interface Stripes {
  readonly askedMs: number
  /** The first piece cell of each root that has answered. */
  readonly byRoot: Map<string, number>
  unanswered: number
  /** The calls that wait for them. */
  readonly calls: number[]
}

/** Sends the pieces of attachments. They go in turn to one cell at each root, so every peer later uploads an equal share. */
export class Uploads {
  private readonly stripes = new Map<string, Stripes>()
  private rotation = 0

  constructor(
    private readonly context: Context,
    private readonly schemas: KnownSchemas,
    private readonly requests: Requests,
    private readonly publisher: Publisher,
  ) {}

  begin(call: number, domain: string): void {
    const failure = lackOfHistory(domain, this.schemas.get(domain), this.context.wallMs)
    if (failure !== undefined) return this.context.emit({ type: 'attaching', call, failure })
    const stripes = obtain(this.stripes, domain, () => this.locateAll(domain))
    stripes.calls.push(call)
    if (stripes.unanswered === 0) this.answer(domain, stripes)
  }

  store({ call, domain, attachment, event, piece, payload }: Extract<Input, { type: 'storePiece' }>): void {
    const { context } = this
    const schemaVersion = this.schemas.get(domain)?.schema.version ?? 0
    const id = { publisher: context.signer, run: attachment.id, first: piece }
    const json = JSON.stringify(this.noteOf(domain, attachment, event))
    const header = { domain, ...id, timeMs: attachment.timeMs, schemaVersion, indices: [] }
    const batch = Batch.sign(
      context.cryptography,
      header,
      [{ json, data: JSON.parse(json) as JsonObject, payload }],
      'piece',
    )
    this.publisher.send(call, pieceCell(domain, attachment, piece), batch)
  }

  tick(): void {
    const { nowMs, settings } = this.context
    for (const [domain, stripes] of this.stripes) {
      const waitedMs = nowMs - stripes.askedMs
      const message = `the peers that hold ${domain} did not answer; check that the network is up`
      if (waitedMs > settings.acknowledgeTimeoutMs) this.answer(domain, stripes, { kind: 'unanswered', message })
      else if (stripes.unanswered === 0 && waitedMs > STRIPES_LIFE_MS) this.stripes.delete(domain)
    }
  }

  stop(failure: Failure): void {
    for (const [domain, stripes] of this.stripes) this.answer(domain, stripes, failure)
  }

  private noteOf(domain: string, { size }: Attachment, event: NewEvent): PieceNote {
    const record = this.schemas.get(domain)
    const key = keyOfNewEvent(record?.schema.history?.latestBy ?? [], event)
    return (key?.length ?? 0) > MAX_KEY_CHARS ? { size } : { size, keyIndex: record?.keyIndex, key }
  }

  private locateAll(domain: string): Stripes {
    const cells = cellsOf(domain, PIECES_INDEX)
    const stripes: Stripes = { askedMs: this.context.nowMs, byRoot: new Map(), unanswered: cells.length, calls: [] }
    for (const cell of cells) this.locate(cell, stripes, new Backoff())
    return stripes
  }

  private locate(cell: Cell, stripes: Stripes, backoff: Backoff): void {
    const { domain, number } = cell
    this.requests.ask(cell, { type: 'locate' }, (answer) => {
      if (this.stripes.get(domain) !== stripes) return
      if (answer.type === 'refused') return this.answer(domain, stripes, { kind: 'refused', message: answer.reason })
      if (answer.type !== 'located')
        return this.context.after('locateRootAgain', backoff.next(), () => this.locate(cell, stripes, backoff))
      const { peer } = answer.root
      stripes.byRoot.set(peer, Math.min(number, stripes.byRoot.get(peer) ?? number))
      if (--stripes.unanswered === 0) this.answer(domain, stripes)
    })
  }

  private answer(domain: string, { byRoot, calls }: Stripes, failure?: Failure): void {
    const { context } = this
    const cells = [...byRoot.values()].sort((a, b) => a - b)
    if (failure !== undefined) this.stripes.delete(domain)
    for (const call of calls.splice(0)) {
      const id = context.draw()
      // Small attachments would otherwise all lie in the first cell.
      const first = (this.rotation ||= 1 + parseInt(id.slice(0, 4), 16))
      this.rotation++
      const stripes = Uint8Array.from(cells, (_, at) => cells[(first + at) % cells.length] ?? 0)
      const attachment = { id, timeMs: Math.floor(context.wallMs), size: 0, stripes, isSealed: false }
      context.emit({ type: 'attaching', call, ...(failure === undefined ? { attachment } : { failure }) })
    }
  }
}
