import { setTimeout as sleep } from 'node:timers/promises'
import { atMost, median, megabytes, milliseconds, percentile, repeat, rounded, times } from '../figures.js'
import { host, removeFolder, temporaryFolder } from '../processes.js'
import { nowMs } from './tally.js'

const STATION = new URL('attachment-station.js', import.meta.url)
const MiB = 1024 * 1024
const [PEERS, READERS] = [20, 16]
const NETWORKS = 2
const IDLE_MS = 3000

function expectSame(sent, received) {
  if (received.some((hash) => hash !== sent)) throw new Error('an attachment came back changed')
}

/** The uploads of each peer, as multiples of the size. The readers take turns, so that none could help another. */
async function spread(size) {
  const [stations, folder] = [[host(STATION), host(STATION)], temporaryFolder()]
  const call = (name, peer, ...args) => stations[peer % 2].call(name, peer, ...args)
  const addresses = []
  for (let peer = 0; peer < PEERS; peer++)
    addresses.push(
      await call('add', peer, { listens: true, bootstrap: addresses.slice(0, 1), dataDir: `${folder}/${peer}` }),
    )
  expectSame(await call('upload', 0, size), await repeat(READERS, (reader) => call('download', PEERS - 1 - reader)))
  const sent = (await Promise.all(stations.map((station) => station.call('bytesSent')))).flat()
  await Promise.all(stations.map((station) => station.kill()))
  removeFolder(folder)
  return { most: Math.max(...sent) / size, median: median(sent) / size }
}

async function large(size) {
  const folder = temporaryFolder()
  const stations = await repeat(5, () => host(STATION))
  const addresses = []
  for (const [at, station] of stations.entries()) {
    const place =
      at < 3
        ? { listens: true, bootstrap: addresses.slice(0, 1), dataDir: `${folder}/${at}` }
        : { bootstrap: [addresses[at - 3]] }
    addresses.push(await station.call('add', at, place))
  }
  const [publisher, reader] = stations.slice(3)
  const whilePinging = async (station, number, work) => {
    const [pinging, startMs] = [station.call('ping', number), nowMs()]
    const result = await work()
    const seconds = (nowMs() - startMs) / 1000
    await station.call('stopPinging')
    const delaysMs = await pinging
    return { result, seconds, p50: median(delaysMs), p99: percentile(delaysMs, 0.99) }
  }
  const idle = await whilePinging(publisher, 3, () => sleep(IDLE_MS))
  const { result: sent, ...up } = await whilePinging(publisher, 3, () => publisher.call('upload', 3, size))
  const { result: received, ...down } = await whilePinging(reader, 4, () => reader.call('download', 4))
  expectSame(sent, [received])
  const peakBytes = (await Promise.all(stations.map((station) => station.call('memory')))).map((each) => each.peakBytes)
  await Promise.all(stations.map((station) => station.kill()))
  removeFolder(folder)
  return { size, idle, up, down, peakBytes }
}

export const attachments = {
  run: async ({ scale }) => ({
    spreads: await repeat(NETWORKS, () => spread(scale(64 * MiB))),
    ...(await large(scale(1024 * MiB))),
  }),

  report({ spreads, size, idle, up, down, peakBytes }) {
    const [holders, light] = [peakBytes.slice(0, 3), peakBytes.slice(3)].map((peaks) => Math.max(...peaks))
    const rowOf = (what, { seconds, p50, p99 }, hasRate) => [
      what,
      hasRate ? rounded(size / MiB / seconds) : '',
      milliseconds(p50),
      milliseconds(p99),
    ]
    return {
      targets: [
        atMost(
          '64 MiB to 16 of 20 peers: the most that one uploads',
          Math.max(...spreads.map(({ most }) => most)),
          4,
          times,
        ),
        atMost('1 GiB: peak memory of a holder', holders, 300e6, megabytes),
        atMost('1 GiB: peak memory of a light peer', light, 300e6, megabytes),
      ],
      tables: [
        [
          ['network', 'the most that a peer uploads', 'the median'],
          ...spreads.map((each, at) => [`${at + 1}`, times(each.most), times(each.median)]),
        ],
        [
          ['the same peer is', 'MiB/s', 'an event, p50', 'p99'],
          rowOf('idle', idle, false),
          rowOf('uploading', up, true),
          rowOf('downloading', down, true),
        ],
      ],
    }
  },
}
