// How late one domain's events are on a narrow link that another domain's bulk fills.
import { setTimeout as sleep } from 'node:timers/promises'
import { ROOT } from '../../test/support/cli.js'
import { firstReleaseFolder } from '../../test/support/first-release.js'
import { ANY_PORT, portOf, until } from '../../test/support/testnet.js'
import { atLeast, atMost, median, milliseconds, percent, rounded } from '../figures.js'
import { host } from '../processes.js'

/** Each way. */
const LINK = { bytesPerSecond: 1e6, delayMs: 100 }
/** Enough to congest the link to a subscriber several times in a run. */
const OFFERED_BYTES_PER_SECOND = 4e6
const FILLING_MS = 3000
const EVENTS = 200
const PAUSE_MS = 100
const DIRECTIONS = { up: 'up from a publisher', down: 'down to a subscriber' }

async function measure(folder, direction, events) {
  const [hub, publisher, subscriber] = [1, 2, 3].map(() => host(new URL('narrow-station.js', import.meta.url)))
  const proxy = host(new URL('narrow-proxy.js', import.meta.url))
  const direct = await hub.call('start', folder, { listen: [ANY_PORT] })
  const narrow = await proxy.call('start', portOf(direct), LINK)
  await publisher.call('start', folder, { bootstrap: [direction === 'up' ? narrow : direct] })
  await subscriber.call('start', folder, { bootstrap: [direction === 'down' ? narrow : direct] })
  await subscriber.call('listen')

  await publisher.call('flood', OFFERED_BYTES_PER_SECOND, 2 * FILLING_MS + events * PAUSE_MS)
  await sleep(FILLING_MS)
  const tally = async () => ({
    ...(await subscriber.call('arrivals')),
    linkBytes: await proxy.call('bytesCarried', direction),
  })
  const before = await tally()
  await publisher.call('trickle', events, PAUSE_MS)
  const after = await tally()
  await until(async () => (await subscriber.call('arrivals')).delaysMs.length >= events, 'the quiet events')
  const { delaysMs } = await subscriber.call('arrivals')
  await Promise.all([hub, publisher, subscriber, proxy].map((process) => process.kill()))
  const rateOf = (name) => (1000 * (after[name] - before[name])) / (after.atMs - before.atMs)
  return {
    medianMs: median(delaysMs),
    worstMs: Math.max(...delaysMs),
    bulkBytesPerSecond: rateOf('bulkBytes'),
    linkUse: rateOf('linkBytes') / LINK.bytesPerSecond,
  }
}

export const narrow = {
  async run({ scale }) {
    const results = []
    for (const [label, folder] of [
      ['siftcast', ROOT],
      ['first release', firstReleaseFolder()],
    ]) {
      for (const direction of Object.keys(DIRECTIONS))
        results.push({ label, direction, ...(await measure(folder, direction, scale(EVENTS))) })
    }
    return results
  },

  report: (results) => ({
    targets: results
      .filter(({ label }) => label === 'siftcast')
      .flatMap(({ direction, worstMs, linkUse }) => [
        atMost(`worst delay beside a bulk ${DIRECTIONS[direction]}`, worstMs, 1000, milliseconds),
        atLeast(`use of the link ${direction}`, linkUse, 0.9, percent),
      ]),
    tables: [
      [
        ['release', 'the bulk goes', 'median delay', 'worst delay', 'link in use', 'bulk delivered'],
        ...results.map(({ label, direction, medianMs, worstMs, linkUse, bulkBytesPerSecond }) => [
          label,
          DIRECTIONS[direction],
          ...[medianMs, worstMs].map(milliseconds),
          percent(linkUse),
          `${rounded(bulkBytesPerSecond / 1e6)} MB/s`,
        ]),
      ],
    ],
  }),
}
