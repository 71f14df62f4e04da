// 10,000 moving keys, and a light peer with a view of 1% of them.
import { defineSchema } from 'siftcast'
import { Random } from '../../test/simulator/world/random.js'
import { range, Testnet, until } from '../../test/support/testnet.js'
import { atMost, median, milliseconds, percent, repeat, sum, times, whole } from '../figures.js'

const KEYS = 10_000
/** The vehicles are spread evenly over one square degree. */
const SIDE = 0.1
const PAN = SIDE / 10
const STEP = 0.001
const PANS = 20
const CHANGES = 100
const SLACK_BYTES = 8 * 256

const LOADS = [
  { label: 'reports, each signed alone', isBare: false, window: 1, laps: 0.2 },
  { label: 'reports, in bulk', isBare: false, window: KEYS, laps: 5 },
  { label: 'bare positions, in bulk', isBare: true, window: KEYS, laps: 5 },
]

const fixed = (value) => Number(value.toFixed(5))
const lonOf = (pans) => [fixed(13.3 + pans * PAN), fixed(13.3 + pans * PAN + SIDE)]
const areaOf = (pans) => `lat BETWEEN 52.4 AND 52.5 AND lon BETWEEN ${lonOf(pans).join(' AND ')}`
const isIn = ({ lat, lon }, pans) => lat >= 52.4 && lat <= 52.5 && lon >= lonOf(pans)[0] && lon <= lonOf(pans)[1]

const bytesOf = (peer) => sum(['bytesSent', 'bytesReceived'].map((name) => peer.status().nodeCounters[name]))

async function costOf(peer, work) {
  const [bytes, startMs] = [bytesOf(peer), performance.now()]
  await work()
  return { ms: performance.now() - startMs, bytes: bytesOf(peer) - bytes }
}

class Fleet {
  #random = new Random('fleet')
  #next = 0

  constructor(domain, keys, isBare) {
    const random = this.#random
    this.domain = domain
    this.vehicles = range(keys).map((number) => ({
      id: `bus${number}`,
      lat: fixed(random.between(52, 53)),
      lon: fixed(random.between(13, 14)),
      ...(!isBare && { speed: random.integer(0, 60), heading: random.integer(0, 359), route: `M${number % 90}` }),
      ...(!isBare && { status: 'in service', at: new Date().toISOString() }),
    }))
  }

  /** The vehicles take turns, and `window` of them report at once. */
  async move(count, window) {
    const moveOne = () => {
      const vehicle = this.vehicles[this.#next++ % this.vehicles.length]
      for (const axis of ['lat', 'lon']) vehicle[axis] = fixed(vehicle[axis] + this.#random.between(-STEP, STEP))
      return this.domain.publish(vehicle)
    }
    for (let left = count; left > 0; left -= window) await Promise.all(range(Math.min(left, window)).map(moveOne))
  }

  isShownBy(view, pans) {
    const wanted = this.vehicles.filter((vehicle) => isIn(vehicle, pans)).map((vehicle) => JSON.stringify(vehicle))
    return (
      wanted.sort().join() ===
      view
        .values()
        .map(({ json }) => json)
        .sort()
        .join()
    )
  }
}

async function measureFollowing(fleet, view, { viewer, other }, { window, laps }) {
  const moves = Math.ceil(laps * fleet.vehicles.length)
  const everything = await (await other.domain(fleet.domain.name)).subscribe()
  const readAll = async () => {
    for (let got = 0; got < moves;) {
      const { length } = await everything.read()
      everything.consumed(length)
      got += length
    }
  }
  const follow = async () => {
    await fleet.move(moves, window)
    await until(() => fleet.isShownBy(view, 0), 'the view to be right')
  }
  const [viewed, all] = await Promise.all([costOf(viewer, follow), costOf(other, readAll)])
  await everything.close()
  return { moves, inView: view.values().length, viewBytes: viewed.bytes, allBytes: all.bytes }
}

async function measurePans(fleet, view, { viewer, other }) {
  const domain = await other.domain(fleet.domain.name)
  let [entered, fetchBytes] = [0, 0]
  const pans = await repeat(PANS, async (before) => {
    const pan = await costOf(viewer, () => view.setFilter(areaOf(before + 1)))
    if (!fleet.isShownBy(view, before + 1)) throw new Error('a view was wrong after a pan')
    const strip = `lat BETWEEN 52.4 AND 52.5 AND lon > ${lonOf(before)[1]} AND lon <= ${lonOf(before + 1)[1]}`
    // What a pan sends after it has resolved counts too.
    const rest = await costOf(viewer, async () => {
      const fetch = await costOf(other, async () => {
        for await (const { data } of domain.fetch(strip, { latest: true })) entered += Number(isIn(data, before + 1))
      })
      fetchBytes += fetch.bytes
    })
    return { ms: pan.ms, bytes: pan.bytes + rest.bytes }
  })
  const panBytes = sum(pans.map(({ bytes }) => bytes)) / PANS
  return { entered: entered / PANS, panBytes, fetchBytes: fetchBytes / PANS, panMs: median(pans.map(({ ms }) => ms)) }
}

/** In turns, and each with a filter that is new. */
async function timeChanges(domain, peer, count) {
  const subscription = await domain.subscribe('speed < 0')
  const turns = await repeat(2 * count, async (turn) => {
    const change = await costOf(peer, () => subscription.setFilter(`speed = ${turn}`))
    let another
    const subscribe = await costOf(peer, async () => (another = await domain.subscribe(`heading = ${turn}`)))
    await another.close()
    // The step that withdraws it must not hold up the next turn.
    await domain.info()
    return { changeMs: change.ms, subscribeMs: subscribe.ms }
  })
  await subscription.close()
  const medianOf = (name) => median(turns.slice(count).map((turn) => turn[name]))
  return { changeMs: medianOf('changeMs'), subscribeMs: medianOf('subscribeMs') }
}

async function measure(load, scale) {
  const net = new Testnet()
  try {
    await net.grow(3)
    const [publisher, viewer, other] = [await net.light(), await net.light(), await net.light()]
    const schema = defineSchema({ name: 'fleet', history: { age: '1h', latestBy: ['id'] } })
    const fleet = new Fleet(await publisher.domain(schema), scale(KEYS), load.isBare)
    await fleet.move(fleet.vehicles.length, KEYS)
    const domain = await viewer.domain('fleet')
    const view = await domain.view(areaOf(0))
    const following = await measureFollowing(fleet, view, { viewer, other }, load)
    const pans = await measurePans(fleet, view, { viewer, other })
    await view.close()
    return { label: load.label, ...following, ...pans, ...(await timeChanges(domain, viewer, scale(CHANGES))) }
  } finally {
    await net.stop()
  }
}

export const views = {
  run: ({ scale }) => repeat(LOADS.length, (at) => measure(LOADS[at], scale)),

  report(results) {
    const worst = (figureOf) => Math.max(...results.map(figureOf))
    const middle = (figureOf) => median(results.map(figureOf))
    const shareOf = ({ viewBytes, allBytes }) => viewBytes / allBytes
    const table = (heads, cellsOf) => [['events', ...heads], ...results.map((each) => [each.label, ...cellsOf(each)])]
    return {
      targets: [
        ...results.map((each) => atMost(`bytes against everything: ${each.label}`, shareOf(each), 0.05, percent)),
        atMost(
          "a pan's bytes, less 256 a cell, against a fetch of what enters",
          worst((each) => (each.panBytes - SLACK_BYTES) / each.fetchBytes),
          1.5,
          times,
        ),
        atMost(
          "a subscription's setFilter, against a subscribe",
          middle((each) => each.changeMs / each.subscribeMs),
          1,
          times,
        ),
        atMost(
          "a view's setFilter, against a subscribe",
          middle((each) => each.panMs / each.subscribeMs),
          1,
          times,
        ),
      ],
      tables: [
        table(['moves', 'in view', "the view's bytes", 'a subscription to everything', 'share'], (each) => [
          ...[each.moves, each.inView, each.viewBytes, each.allBytes].map(whole),
          percent(shareOf(each)),
        ]),
        table(
          [
            'values that enter',
            "a pan's bytes",
            'a fetch of them',
            'a pan',
            "a subscription's setFilter",
            'a subscribe',
          ],
          (each) => [
            ...[each.entered, each.panBytes, each.fetchBytes].map(whole),
            ...[each.panMs, each.changeMs, each.subscribeMs].map(milliseconds),
          ],
        ),
      ],
    }
  },
}
