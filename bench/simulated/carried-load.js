// Finds the load that a simulated network carries, by raising a steady rate of events step by step in one run.
import { LoadGauge } from '../../test/simulator/world/capacity.js'

/** A step aims at the rate that would just fill the fullest peer, within these factors. */
const STEP = { least: 1.1, most: 2 }
const MAX_STEPS = 40

/**
 * The highest rate at which, for a whole window, no peer is over its capacity, and all that was published before the
 * window has been delivered by its end. A rate is given up once `patience` windows in a row have failed. If it is
 * the first, lower ones are tried until one passes.
 *
 * @param {object} options
 * @param {() => void} options.publish publishes one event
 * @param {() => () => boolean} options.markOwed gives a test for whether all that is published so far has been delivered
 * @param {number} options.from the first rate, in events a second
 * @param {(step: object, loads: object[]) => void} [options.onWindow]
 * @returns the `carried` step, if any passed, and all `steps`, each as `{ eventsPerSecond, fullest, delivered }`
 */
export function findCarriedLoad(world, { publish, markOwed, from, windowMs = 10_000, patience = 4, onWindow }) {
  const steps = []
  let carried
  let eventsPerSecond = from
  for (let failures = 0; steps.length < MAX_STEPS;) {
    const isDelivered = markOwed()
    const gauge = new LoadGauge(world)
    const events = Math.round((eventsPerSecond * windowMs) / 1000)
    for (let count = 0; count < events; count++) {
      publish()
      world.run(windowMs / events)
    }
    const loads = gauge.read()
    const step = { eventsPerSecond: (1000 * events) / windowMs, fullest: loads[0].share, delivered: isDelivered() }
    steps.push(step)
    onWindow?.(step, loads)
    if (step.fullest <= 1 && step.delivered) {
      carried = step
      if (failures >= patience) break
      failures = 0
      eventsPerSecond *= Math.min(STEP.most, Math.max(STEP.least, 0.95 / step.fullest))
    } else if (++failures >= patience) {
      if (carried !== undefined) break
      eventsPerSecond /= STEP.least
    }
  }
  return { carried, steps }
}
