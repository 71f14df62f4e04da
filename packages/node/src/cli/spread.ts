import type { Filter, Index, JsonObject, Plan, Schema } from '@siftcast/schema'
import { counted, grouped, printable } from '../base/printable.js'

const MAX_LISTED_CELLS = 12
const BAR_WIDTH = 24

export function indexName({ attributes }: Index): string {
  return `[${attributes.join(', ')}]`
}

/** How events fall into the cells of each index, and how many of them a subscription's cells hold. */
export class Spread {
  readonly #counts: ReadonlyMap<Index, Map<number, number>>
  #events = 0
  #matches = 0

  constructor(
    schema: Schema,
    private readonly filter: Filter,
    private readonly plan: Plan,
  ) {
    this.#counts = new Map(schema.indices.map((index) => [index, new Map()]))
  }

  add(data: JsonObject): void {
    this.#events++
    if (this.filter.matches(data)) this.#matches++
    for (const [index, counts] of this.#counts) {
      const cell = index.cellOf(data)
      counts.set(cell, (counts.get(cell) ?? 0) + 1)
    }
  }

  async describe(): Promise<string> {
    if (this.#events === 0) return 'events  none were read\n'
    const inCells = this.#eventsInPlan()
    const summary =
      `events  ${grouped(this.#events)} read; ${grouped(inCells)} (${this.#share(inCells)}) lie in those cells; ` +
      `${grouped(this.#matches)} (${this.#share(this.#matches)}) match\n`
    const indices = [...this.#counts].map(([index, counts]) => this.#describeIndex(index, counts))
    return summary + (await Promise.all(indices)).join('')
  }

  #eventsInPlan(): number {
    const { index, cells } = this.plan
    if (index === undefined) return cells.length === 0 ? 0 : this.#events
    return cells.reduce((sum, cell) => sum + (this.#counts.get(index)?.get(cell) ?? 0), 0)
  }

  async #describeIndex(index: Index, counts: ReadonlyMap<number, number>): Promise<string> {
    const { alignRows } = await import('../output/table.js')
    const fullestFirst = [...counts].sort(([a, inA], [b, inB]) => inB - inA || a - b)
    const most = fullestFirst[0]?.[1] ?? 0
    const skew = (most * counts.size) / this.#events
    const heading =
      `${indexName(index)}: ${counts.size} of ${counted(index.cellCount, 'cell')} in use; ` +
      `skew ${skew.toFixed(1)} (the fullest cell over the mean of those in use)`
    const joined = new Set(index === this.plan.index ? this.plan.cells : [])
    const rows = fullestFirst
      .slice(0, MAX_LISTED_CELLS)
      .sort(([a], [b]) => a - b)
      .map(([cell, count]) => [
        '',
        grouped(count).padStart(grouped(most).length),
        this.#share(count).padStart('100.0%'.length),
        '#'.repeat(Math.ceil((count / most) * BAR_WIDTH)),
        index.describeCell(cell) + (joined.has(cell) ? '  (joined)' : ''),
      ])
    const unlisted = counts.size - rows.length
    return `\n${printable(heading)}\n${alignRows(rows)}${unlisted > 0 ? `  and ${counted(unlisted, 'smaller cell')}\n` : ''}`
  }

  #share(count: number): string {
    return `${((100 * count) / this.#events).toFixed(1)}%`
  }
}
