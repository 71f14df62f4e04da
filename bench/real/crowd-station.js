// A station with one client that holds a crowd of subscriptions, and the instruments that tell what they cost.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { Traffic } from '../simulated/census.js'
import { clients } from './station.js'
import { nowMs } from './tally.js'

export * from './station.js'

/** Calls in flight. The next group starts when the whole of the last one is answered. */
const GROUP = 100
const TICK_MS = 2

const client = () => clients.values().next().value
/** Each is `{ filter, topic }`. With no topic, it is on the one that is open. */
let wanted = []
let held = []
const arrivals = []

/** Gives the milliseconds that each group took. */
async function inGroups(items, act) {
  const tookMs = []
  for (let first = 0; first < items.length; first += GROUP) {
    const startMs = nowMs()
    await act(items.slice(first, first + GROUP), first)
    // Calls that need no answer would otherwise all share one turn of the event loop.
    await nextTurn()
    tookMs.push(nowMs() - startMs)
  }
  return tookMs
}

/** Apart from `subscribeCrowd`, so that the list counts toward neither time nor memory. */
export const loadCrowd = (subscriptions) => void (wanted = subscriptions)

/** Subscribes to the first `count`, each with a loop that reads it. Gives the milliseconds of each group. */
export function subscribeCrowd(count = wanted.length) {
  const numbered = (each, number) => ({ ...each, number, take: ({ n }) => arrivals.push(`${number}:${n}`) })
  return inGroups(wanted.slice(0, count), async (group, first) => {
    held.push(...(await client().subscribeTogether(group.map((each, at) => numbered(each, first + at)))))
  })
}

/** Gives the milliseconds until the other end has dealt with it too. */
export async function closeCrowd() {
  const startMs = nowMs()
  await inGroups(held, (group) => Promise.all(group.map((subscription) => subscription.close())))
  held = []
  // Closing waits for no answer. A new subscription does, and queues behind it.
  const [last] = await client().subscribeTogether([{ filter: "origin = 'nowhere'", number: 'last', take() {} }])
  const tookMs = nowMs() - startMs
  await last.close()
  return tookMs
}

/** Each is `{ topic, data }`. */
export const publishEach = (events) =>
  inGroups(events, (group) => Promise.all(group.map(({ topic, data }) => client().publishTo(topic, data))))

export const arrivalCount = () => arrivals.length

/** All that the crowd has received, each as `SUBSCRIPTION:EVENT`. */
export const allArrivals = () => arrivals

const turns = { longestMs: 0, lastMs: 0, timer: undefined }

function tick() {
  turns.longestMs = Math.max(turns.longestMs, nowMs() - turns.lastMs)
  turns.lastMs = nowMs()
}

export function watchTurns() {
  Object.assign(turns, { longestMs: 0, lastMs: nowMs(), timer: setInterval(tick, TICK_MS) })
}

/** The longest that a timer had to wait since `watchTurns`. */
export function longestTurnMs() {
  clearInterval(turns.timer)
  tick()
  return turns.longestMs
}

let traffic

/** A peer's own counter does not tell upkeep from the rest, so this looks at what goes into its links' send queues. */
export async function watchMessages() {
  const { SendQueue } = await import('@siftcast/multicast')
  const { push } = SendQueue.prototype
  const tap = {}
  traffic = new Traffic(tap)
  SendQueue.prototype.push = function (message) {
    tap.intercept(message)
    return push.call(this, message)
  }
}

/** The messages sent since `watchMessages`, by purpose. */
export const messages = () => traffic.byPurpose
