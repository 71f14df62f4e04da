import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { ROOT } from '../../../test/support/cli.js'
import { sum } from '../../figures.js'
import { copiesSentBy } from '../../simulated/census.js'

const POLL_MS = 250

/** `release` is the folder of the build to run, and `settings` are the core's. */
export async function connect({ listens, others, folder, peerOptions }, options) {
  const { schema, history, settings, limits, release = ROOT } = options
  const load = (path) => import(pathToFileURL(join(release, path)).href)
  const { defineSchema } = await load('index.js')
  // `createPeer` with `status()` added, for the count of copies.
  const { launchPeer } = await load('packages/node/dist/internal.js')
  const peer = await launchPeer({
    listen: listens ? ['127.0.0.1:0'] : [],
    bootstrap: others.slice(0, 1),
    dataDir: listens && history ? folder : undefined,
    connectTimeoutMs: 600_000,
    settings,
    limits,
    ...peerOptions,
  })
  await peer.ready()
  let domain

  function domainOf(name) {
    if (history) return peer.domain(defineSchema({ name, history: { age: '1h', bytes: '256MiB' }, ...schema }))
    return peer.domain(schema === undefined ? name : defineSchema({ ...schema, name }))
  }
  async function add({ topic, filter, take }) {
    const subscription = await (topic === undefined ? domain : await domainOf(topic)).subscribe(filter)
    void read(subscription, take)
    return subscription
  }
  return {
    address: peer.addresses()[0],
    async open(name) {
      domain = await domainOf(name)
    },
    async subscribe(subscriptions) {
      for (const subscription of subscriptions) await add(subscription)
    },
    subscribeTogether: (subscriptions) => Promise.all(subscriptions.map(add)),
    replay: ([{ take }]) => read(domain.fetch(), take),
    publish: (data) => domain.publish(data),
    async work(take, { acknowledges = true } = {}) {
      void perform(await domain.consume('', { group: 'workers' }), take, acknowledges)
    },
    unfinished: async () => sum((await domain.groups()).map(({ backlog, inHand }) => backlog + inHand)),
    serve: async (answer) => void (await domain.serve('', ({ data }) => answer(data))),
    request: async (data) => (await domain.request(data)).data,
    publishWith: (data, payload) => domain.publish(data, { payload }),
    fill: (data) => domain.publish(data),
    fetch: ({ filter, last, since }, take) => read(domain.fetch(filter, { last, since }), take),
    latest: ({ fleet }, take) =>
      read(domain.fetch(fleet === undefined ? '' : `fleet = ${fleet}`, { latest: true }), take),
    lookUp: ({ id }, take) => read(domain.fetch(`id = ${id}`, { latest: true }), take),
    storedBytes: async () => (await domain.info()).bytes,
    heldBytes: () => sum(peer.status().logs.map(({ bytes }) => bytes)),
    bytesReceived: () => peer.status().nodeCounters.bytesReceived,
    /** On a second full peer: waits until no cell lacks a holder. */
    async copy(name, count) {
      const copied = await domainOf(name)
      const isWhole = ({ events, lacking, unknown }) => events >= count && lacking.length + unknown.length === 0
      while (!isWhole(await copied.info())) await sleep(POLL_MS)
    },
    publishTo: async (topic, data) => (await domainOf(topic)).publish(data),
    copies: () => copiesSentBy(peer.status().counters),
    bytesRelayed: () => peer.status().nodeCounters.bytesRelayed,
    close: () => peer.stop(),
  }
}

async function perform(jobs, take, acknowledges) {
  for await (const job of jobs) {
    take(job.data)
    if (acknowledges) await job.ack()
  }
}

async function read(events, take) {
  for await (const { data } of events) take(data)
}
