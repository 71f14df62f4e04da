import { QueryFullError } from '../base/errors.js'
import { formatBytes } from '../base/quantity.js'

/** The account of all that one query holds. */
export class Budget {
  private bytes = 0

  constructor(private readonly maxBytes: number) {}

  /** From 0 to 1. */
  get spentShare(): number {
    return this.bytes / this.maxBytes
  }

  take(bytes: number): void {
    this.bytes += bytes
    if (this.bytes <= this.maxBytes) return
    const limit = `the query holds more than its limit of ${formatBytes(this.maxBytes)} (maxQueryBytes)`
    const remedy = 'narrow its conditions or its span of time, shorten WITHIN or WINDOW, or raise the limit'
    throw new QueryFullError(`${limit}; ${remedy}`)
  }

  giveBack(bytes: number): void {
    this.bytes -= bytes
  }
}
