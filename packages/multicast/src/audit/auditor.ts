import { obtain } from '@siftcast/schema'
import type { Subscription } from '../delivery/subscription.js'
import { HOME_INDEX, isLaterCell, type Cell } from '../model/cell.js'
import type { Respond } from '../routing/requests.js'
import type { Question } from '../wire/messages.js'
import { Checks } from './checks.js'
import { Detours } from './detours.js'
import { Panel } from './panel.js'
import type { AuditParts } from './parts.js'
import { Receipts } from './receipts.js'
import { Suspicions } from './suspicions.js'

/** The questions that are asked again by another way after a `retry`. */
const READS: readonly Question['type'][] = ['announce', 'pull', 'scan', 'survey']

/** A peer with `audit`, which takes no one peer's word for it that its events are held, or that it has had all. */
export class Auditor {
  readonly checks: Checks
  private readonly parts: AuditParts
  /** Both by the id of their cell. */
  private readonly panels = new Map<string, Panel>()
  private readonly receipts = new Map<string, Receipts>()

  constructor(given: Omit<AuditParts, 'detours' | 'suspicions' | 'panelOf'>) {
    const { context, overlay, requests } = given
    const own = { detours: new Detours(context, overlay), suspicions: new Suspicions(context, overlay.splits) }
    this.parts = { ...given, ...own, panelOf: (cell) => this.panelOf(cell) }
    this.checks = new Checks(this.parts)
    requests.escort = (...asked) => this.escort(...asked)
  }

  tick(subscriptions: Subscription[]): void {
    const { context, detours } = this.parts
    detours.tick()
    this.checks.tick(subscriptions)
    // By then no lane names a predecessor, so one that has moved can go back to its own cell.
    for (const table of [this.panels, this.receipts])
      for (const [id, { usedMs }] of table) if (context.nowMs - usedMs > context.retentionMs) table.delete(id)
  }

  private escort(cell: Cell, question: Question, respond: Respond): boolean {
    const { detours, requests } = this.parts
    if (question.type === 'publish' && cell.index === HOME_INDEX) {
      obtain(this.receipts, cell.id, () => new Receipts(this.parts, cell)).send(question, respond)
      return true
    }
    if (!READS.includes(question.type) || (isLaterCell(cell) && cell.index !== HOME_INDEX)) return false
    requests.askVia(detours.to(cell), cell, question, (answer) => {
      if (answer.type === 'retry') detours.change(cell)
      respond(answer)
    })
    return true
  }

  private panelOf(cell: Cell): Panel {
    const panel = obtain(this.panels, cell.id, () => new Panel(this.parts, cell))
    panel.usedMs = this.parts.context.nowMs
    return panel
  }
}
