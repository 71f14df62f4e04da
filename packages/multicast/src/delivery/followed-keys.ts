import { EVERYTHING, filterOfRows, pathOfName, readPath } from '@siftcast/schema'
import type { Filter, Json, JsonObject, Path } from '@siftcast/schema'

const KEYS_PER_FILTER = 512
const MAX_FILTERS = 32
/** About what it costs for each key to name them all anew. */
const RENAMING_BYTES = 32
/** Keys that have left may always be this many. */
const SPARE_KEYS = 64

/** The keys of one cell whose every write a view asks for: those in view, and some that were lately. */
export class FollowedKeys {
  /** The bytes that have come for keys which are not in view. */
  private wastedBytes = 0
  private readonly paths: Path[]
  private readonly rows = new Map<string, (Json | undefined)[]>()
  private filters: Filter[] = []
  /** Those that no filter names yet. */
  private fresh: string[] = []
  private sizeWhenTidied = 0

  constructor(
    latestBy: readonly string[],
    private readonly maxNamed: number,
  ) {
    this.paths = latestBy.map(pathOfName)
  }

  /** Naming the keys anew would save more than it costs. */
  get isUntidy(): boolean {
    return this.wastedBytes > RENAMING_BYTES * this.rows.size || this.rows.size > 2 * this.sizeWhenTidied + SPARE_KEYS
  }

  has(key: string): boolean {
    return this.rows.has(key)
  }

  noteWaste(bytes: number): void {
    this.wastedBytes += bytes
  }

  add(key: string, data: JsonObject): void {
    this.rows.set(
      key,
      this.paths.map((path) => readPath(data, path)),
    )
    this.fresh.push(key)
  }

  /** New keys get a filter of their own, so that a step need not repeat the others. */
  wants(): Filter[] {
    if (this.filters.length >= MAX_FILTERS || this.rows.size > this.maxNamed) this.rename()
    if (this.filters[0] !== EVERYTHING) this.filters.push(...this.filtersOf(this.fresh))
    this.fresh = []
    return this.filters
  }

  filtersOf(keys: readonly string[]): Filter[] {
    if (keys.length > this.maxNamed) return [EVERYTHING]
    const rows = keys.map((key) => this.rows.get(key)).filter((row) => row !== undefined)
    return Array.from({ length: Math.ceil(rows.length / KEYS_PER_FILTER) }, (_, at) =>
      filterOfRows(this.paths, rows.slice(at * KEYS_PER_FILTER, (at + 1) * KEYS_PER_FILTER)),
    )
  }

  /** Gives the keys that it drops. */
  keepOnly(isShown: (key: string) => boolean): string[] {
    const left = [...this.rows.keys()].filter((key) => !isShown(key))
    for (const key of left) this.rows.delete(key)
    this.wastedBytes = 0
    this.sizeWhenTidied = this.rows.size
    if (left.length > 0) this.rename()
    return left
  }

  private rename(): void {
    const isWide = this.rows.size > this.maxNamed
    this.filters = isWide ? [EVERYTHING] : []
    this.fresh = isWide ? [] : [...this.rows.keys()]
  }
}
