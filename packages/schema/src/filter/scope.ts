import type { Json } from '../base/json.js'
import { LIMITS } from '../base/limits.js'
import { costOf, rereads } from './cost.js'
import type { Term } from './functions.js'
import type { Any } from './syntax.js'

/** What is left of `LIMITS.anySteps`. It counts the same at every peer, so all stop at the same place. */
interface Meter {
  steps: number
  readonly perCharacter: number
}

/** An ANY, as the expressions inside it see it while it runs. */
export class Scope {
  /** The element whose turn it is. */
  element: Json = null
  private readonly meter: Meter | undefined
  private readonly stepsPerElement: number

  constructor(
    private readonly node: Any,
    private readonly outer: Scope | undefined,
  ) {
    const { cost, scanCost } = costOf(node.condition, 'once')
    this.stepsPerElement = cost
    this.meter = outer ? outer.meter : rereads(node) ? { steps: 0, perCharacter: scanCost } : undefined
  }

  /** The innermost scope with this variable. */
  of(variable: string): Scope | undefined {
    return variable === this.node.variable ? this : this.outer?.of(variable)
  }

  /** Charges for the length of what a name reads. Past the limit it reads nothing, so that the work ends at once. */
  metered(read: Term): Term {
    const { meter } = this
    if (!meter) return read
    return (data) => {
      const value = read(data)
      if (typeof value === 'string' || Array.isArray(value)) meter.steps -= value.length * meter.perCharacter
      return meter.steps < 0 ? null : value
    }
  }

  /** Whether `passes` with some element in its turn, or null if the steps run out first. */
  some<Data>(elements: readonly Json[], passes: (data: Data) => boolean | null, data: Data): boolean | null {
    const { meter } = this
    if (meter && !this.outer) meter.steps = LIMITS.anySteps
    let truth: boolean | null = false
    for (const element of elements) {
      this.element = element
      truth = passes(data) === true
      if (meter && (meter.steps -= this.stepsPerElement) < 0) truth = null
      if (truth !== false) break
    }
    // A filter must not keep its last event alive.
    this.element = null
    return truth
  }
}
