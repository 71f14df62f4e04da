import type { JsonObject, Schema } from '@siftcast/schema'
import { fileURLToPath } from 'node:url'
import { raceSignal } from 'race-signal'
import type { BulkSubscription, LaunchedPeer, PeerStatus } from '../api/internal.js'
import { InputError } from '../base/input-errors.js'
import { type InputEvent, readEvents } from '../input/read-events.js'
import { readSchemaFile } from '../input/schema-file.js'
import { launchPeer } from '../peer/create-peer.js'
import { resolvesWithin } from '../base/waiting.js'
import { type Interest, INTERESTS, type Quake } from './interests.js'

const PEERS = 8
/** With the usual eight neighbours a bucket, so few peers would all be linked, and none would have to forward. */
const BUCKET_SIZE = 1
/** A network this small would not use the indices, and the demo is to show their trees. */
const SETTINGS = { bucketSize: BUCKET_SIZE, minPeersForIndices: 0 }
const DELIVERY_TIMEOUT_MS = 10_000

export interface Delivery {
  readonly peer: string
  readonly filter: string
  readonly received: readonly Quake[]
  readonly expected: number
  /** It received the rows of the file that it wants, unaltered, each once, and no others. */
  readonly isExact: boolean
}

export interface DemoRun {
  readonly events: number
  readonly publisher: string
  readonly deliveries: readonly Delivery[]
  /** Of every peer, taken once the events had arrived. */
  readonly statuses: readonly PeerStatus[]
}

type Subscriber = { peer: LaunchedPeer; interest: Interest; subscription: BulkSubscription }

/** The schema has checked the types, and no row of the example file leaves these columns blank. */
const quakeOf = ({ data }: { readonly data: JsonObject }): Quake => data as JsonObject & Quake

/** Starts a network on loopback, publishes the example earthquakes through it, and stops it again. */
export async function runDemo(examples: URL, signal: AbortSignal): Promise<DemoRun> {
  const schema = await readSchemaFile(fileURLToPath(new URL('quakes.yaml', examples)))
  const rows = await readRows(fileURLToPath(new URL('earthquakes.csv', examples)), schema)
  const peers: LaunchedPeer[] = []
  const join = async (): Promise<LaunchedPeer> => {
    const bootstrap = peers[0]?.addresses()
    const peer = await launchPeer({ listen: ['127.0.0.1:0'], bootstrap, settings: SETTINGS, signal })
    peers.push(peer)
    await peer.ready({ signal })
    return peer
  }

  try {
    const publisher = await join()
    const subscribers: { peer: LaunchedPeer; interest: Interest }[] = []
    for (const interest of INTERESTS) subscribers.push({ peer: await join(), interest })
    while (peers.length < PEERS) await join()

    const quakes = await publisher.domain(schema, { signal })
    const subscribed = await Promise.all(
      subscribers.map(async ({ peer, interest }) => {
        const domain = await peer.domain(schema.name, { signal })
        return { peer, interest, subscription: await domain.subscribe(interest.filter, { signal }) }
      }),
    )
    await raceSignal(quakes.publishAdmitted(rows), signal)
    const deliveries = subscribed.map((subscriber) => receive(subscriber, rows))
    return {
      events: rows.length,
      publisher: publisher.id,
      deliveries: await raceSignal(Promise.all(deliveries), signal),
      statuses: peers.map((peer) => peer.status()),
    }
  } finally {
    // All leave together, so there is nobody to hand over to.
    await Promise.allSettled(peers.map((peer) => peer.stop({ signal: AbortSignal.abort() })))
  }
}

async function readRows(file: string, schema: Schema): Promise<InputEvent[]> {
  const events: InputEvent[] = []
  for await (const rows of readEvents({ file, schema, note: () => undefined, warn: () => undefined })) {
    for (const row of rows) {
      if (row.kind === 'bad') throw new InputError(`${file}, line ${row.line}: ${row.reason}; restore the file`)
      events.push(row)
    }
  }
  return events
}

async function receive({ peer, interest, subscription }: Subscriber, rows: readonly InputEvent[]): Promise<Delivery> {
  const expected = rows.filter((row) => interest.wants(quakeOf(row)))
  const received: { json: string; data: JsonObject }[] = []
  const readAll = async (): Promise<void> => {
    while (received.length < expected.length) {
      const events = await subscription.read()
      if (events === undefined) return
      received.push(...events)
      subscription.consumed(events.length)
    }
  }
  await resolvesWithin(readAll(), DELIVERY_TIMEOUT_MS)
  const [got, wanted] = [received, expected].map((events) => events.map(({ json }) => json).sort())
  return {
    peer: peer.id,
    filter: interest.filter,
    received: received.map(quakeOf),
    expected: expected.length,
    isExact: got?.join('\n') === wanted?.join('\n'),
  }
}
