import { atLeast, atMost, median, megabytes, milliseconds, percent, rounded, times, whole } from '../figures.js'
import { firstRelease, JETSTREAM, siftcastWith } from './contenders.js'
import { longRace, tableOf } from './race.js'
import { Site } from './site.js'

const KEYS = 1_000_000
const MiB = 2 ** 20
/** Room for all the values, with their proofs, and not for many more. */
const ROOM_BYTES = 576 * MiB
/** A full history trims a little more than it must. */
const FULL_SHARE = 0.96
const MAX_STEPS = 60
const SETTLE_MS = 15_000
const TIMED_MS = 15_000
const SINGLES = 200
/** The work for which the first release's manual gives under 2,000 updates a second. */
const LARGE = { keys: 12_000, bytes: 32 * MiB, writes: { burst: 50, payloadBytes: 1000 }, timedMs: 8000 }

function contendersFor(room) {
  // A twelfth of a bound, and 4 MiB more, is working room that holds no events.
  const bytes = Math.ceil(((room + 4 * MiB) * 12) / 11)
  const options = { history: true, schema: { history: { age: '1d', bytes, latestBy: ['id'] } } }
  return [
    siftcastWith('siftcast', options),
    { ...firstRelease('first release', options), nodeFlags: ['--max-old-space-size=4096'], mayLoseValues: true },
    { ...JETSTREAM, label: 'JetStream key-value', client: 'jetstream-kv' },
  ].map((contender) => ({ ...contender, station: 'latest-station.js' }))
}

/** Updates until the holder's history has filled its room. */
async function reachBound(site, room, step) {
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    const bytes = await site.holder.call('heldBytes')
    if (bytes >= FULL_SHARE * room) return
    await site.client.call('update', step)
  }
  throw new Error('the updates did not fill the history')
}

/** Writes as much as the bound holds before it times anything. Every value must be there afterwards. */
async function measureLarge(contender, scale) {
  const { keys, bytes, writes, timedMs } = LARGE
  const options = { ...contender.options, schema: { history: { bytes, latestBy: ['id'] } } }
  const site = new Site({ ...contender, options }, 'fleet')
  await site.start()
  await site.client.call('updateWithPayloads', { ...writes, keys, count: bytes / writes.payloadBytes })
  const updates = await site.client.call('updateWithPayloads', { ...writes, maxMs: Math.max(2000, scale(timedMs)) })
  const kept = await site.client.call('countKept')
  await site.remove()
  if (kept < keys && !contender.mayLoseValues) throw new Error(`${kept} of ${keys} large values were kept`)
  return { keys, kept, updates }
}

async function measure({ window, server, mayLoseValues, ...rest }, { keys, room, scale }) {
  const site = new Site({ server, ...rest }, 'fleet')
  const { client } = site
  await site.start()
  await client.call('fill', keys)
  if (server === undefined) {
    await reachBound(site, room, { count: keys / 10, maxMs: SETTLE_MS, window })
    // The first trims are the easiest.
    await client.call('update', { count: keys, maxMs: SETTLE_MS, window })
  }
  const updates = await client.call('update', { maxMs: Math.max(2000, scale(TIMED_MS)), window })
  const result = { keys, updates, heldBytes: await site.holder.call?.('heldBytes'), peakBytes: await site.peakBytes() }
  if (mayLoseValues) result.kept = await client.call('countKept')
  else {
    result.all = await client.call('readLatest')
    result.fleet = await client.call('readLatest', 7)
    const singles = (await client.call('timeSingles', 2 * SINGLES)).slice(SINGLES)
    for (const figure of ['publishMs', 'lookUpMs']) result[figure] = median(singles.map((each) => each[figure]))
  }
  await site.remove()
  return result
}

const rateOf = ({ updates } = {}) => updates?.events / updates?.seconds

export const latest = {
  run({ scale }) {
    const sizes = { keys: scale(KEYS), room: scale(ROOM_BYTES), scale }
    return longRace(contendersFor(sizes.room), async (contender) => ({
      ...(await measure(contender, sizes)),
      large: contender.server === undefined ? await measureLarge(contender, scale) : undefined,
    }))
  },

  report(results) {
    const [ours, first, jetStream] = results
    const rateCells = (result) => [
      `${whole(result.kept ?? result.keys)} of ${whole(result.keys)}`,
      whole(result.updates.events),
      rounded(rateOf(result)),
    ]
    const updateCells = (result) => [
      ...rateCells(result),
      result.heldBytes === undefined ? 'no bound' : megabytes(result.heldBytes),
      megabytes(result.peakBytes),
    ]
    const readCells = ({ publishMs, lookUpMs, all, fleet }) => [
      ...[publishMs, lookUpMs].map(milliseconds),
      ...[all, fleet].map(({ ms, bytes }) => `${rounded(bytes / 1e6)} MB in ${milliseconds(ms)}`),
    ]
    return {
      targets: [
        atLeast('updates/s at the bound', rateOf(ours), 20_000),
        atLeast('against the first release', rateOf(ours) / rateOf(first), 10, times),
        atLeast('values of 1 KB, against the first release', rateOf(ours.large) / rateOf(first.large), 10, times),
        atLeast("against JetStream's key-value store", rateOf(ours) / rateOf(jetStream), 1, times),
        atMost('reading one key, against an idle publish', ours.lookUpMs / ours.publishMs, 3, times),
        atMost('bytes of a filter that matches 1%, against all', ours.fleet.bytes / ours.all.bytes, 0.03, percent),
      ],
      tables: [
        tableOf(results, ['values kept', 'updates timed', 'updates/s', 'history held', 'peak memory'], updateCells),
        tableOf([ours, jetStream], ['an idle publish', 'reading one key', 'all values', '1% of them'], readCells),
        tableOf(
          results.filter(({ large }) => large !== undefined),
          ['values of 1 KB kept', 'updates timed', 'updates/s'],
          ({ large }) => rateCells(large),
        ),
      ],
    }
  },
}
