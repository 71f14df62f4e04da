import { setTimeout as sleep } from 'node:timers/promises'
import type { Libp2p } from '@libp2p/interface'
import type { Multiaddr } from '@multiformats/multiaddr'
import { checkDomainName } from '@siftcast/schema'
import { raceSignal } from 'race-signal'
import * as v from 'valibot'
import { NoNetworkError, UsageError } from '../api/errors.js'
import type { RemoteStatus, RemoteStatusOptions } from '../api/internal.js'
import { parseAddresses } from '../base/addresses.js'
import { resolveConnectTimeout } from '../base/limits.js'
import { faultOfError } from './connect.js'
import { createHost } from './host.js'
import { Joining } from './joining.js'
import { MAX_STATUS_BYTES, readText, STATUS_PROTOCOL } from './status-protocol.js'

const RETRY_MS = 500

const texts = v.array(v.string())
const numbers = <const Name extends string>(names: readonly Name[]): Record<Name, v.GenericSchema<number>> =>
  v.entriesFromList(names, v.number())
const flags = <const Name extends string>(names: readonly Name[]): Record<Name, v.GenericSchema<boolean>> =>
  v.entriesFromList(names, v.boolean())
const cell = {
  ...v.entriesFromList(['domain', 'index', 'description', 'key'], v.string()),
  cell: v.number(),
  root: v.boolean(),
}
/** JSON leaves out what is undefined. */
const maybe = <Schema extends v.GenericSchema>(schema: Schema): v.OptionalSchema<Schema, () => undefined> =>
  v.optional(schema, () => undefined)

const STATUS = v.object({
  peer: v.string(),
  addresses: texts,
  ...flags(['full', 'ready', 'online', 'truncated']),
  ...numbers(['recoveryWindowMs', 'queuedBytes']),
  // The first release states no capacity.
  ...v.entriesFromList(['copiesPerSecond', 'maxCopiesPerSecond'], v.optional(v.number(), 0)),
  links: v.array(
    v.object({
      peer: v.string(),
      addresses: texts,
      ...numbers(['link', 'bucket']),
      ...flags(['full', 'neighbour', 'needed']),
      relay: maybe(v.string()),
    }),
  ),
  // The first release has no relays, and says nothing of them.
  unreachable: v.optional(texts, []),
  trees: v.array(
    v.object({
      ...cell,
      parent: maybe(v.string()),
      joined: v.boolean(),
      children: v.array(v.object({ peer: v.string(), full: v.boolean(), filters: v.number() })),
      subscriptions: v.number(),
    }),
  ),
  logs: v.array(v.object({ ...cell, ...numbers(['segments', 'entries', 'bytes']), holders: texts })),
  subscriptions: v.array(
    v.object({ domain: v.string(), filter: v.string(), ...numbers(['subscription', 'lag', 'queuedBytes']) }),
  ),
  groups: v.optional(
    v.array(
      v.object({
        domain: v.string(),
        name: v.string(),
        filter: v.string(),
        isCounting: v.boolean(),
        ...numbers(['members', 'backlog', 'inHand', 'retries']),
      }),
    ),
    [],
  ),
  domains: v.array(v.object({ name: v.string(), version: maybe(v.number()) })),
  tables: v.object(numbers(['timers', 'dials', 'lostPeers', 'requests', 'lanes'])),
  counters: v.object({
    ...numbers(['published', 'delivered', 'messagesSent']),
    ...numbers(['copiesToRoot', 'copiesToHolder', 'copiesDown', 'copiesPulled', 'copiesReceived']),
    ...numbers(['repairs', 'rootChanges', 'catchUps', 'resends', 'gaps', 'unauthorised', 'violations']),
    recovered: v.optional(v.number(), 0),
    suspicions: v.optional(v.number(), 0),
    cellSplits: v.optional(v.number(), 0),
    cellMerges: v.optional(v.number(), 0),
  }),
  nodeCounters: v.object({
    ...numbers(['rejected', 'undecryptable', 'badFrames', 'bytesSent', 'bytesReceived']),
    bytesRelayed: v.optional(v.number(), 0),
  }),
})

function readStatus(text: string): RemoteStatus {
  try {
    return v.parse(STATUS, JSON.parse(text))
  } catch (cause) {
    throw new NoNetworkError('the peer sent a status that cannot be read; use the same release as it does', { cause })
  }
}

async function ask(node: Libp2p, address: Multiaddr, domain: string, signal: AbortSignal): Promise<string> {
  const stream = await node.dialProtocol(address, STATUS_PROTOCOL, { signal })
  stream.send(new TextEncoder().encode(domain))
  const [text] = await raceSignal(Promise.all([readText(stream, MAX_STATUS_BYTES), stream.close({ signal })]), signal)
  return text
}

/** Asks a peer for its status, without joining its network. */
export async function fetchRemoteStatus(options: RemoteStatusOptions): Promise<RemoteStatus> {
  const addresses = parseAddresses(options.bootstrap, 'bootstrap')
  if (addresses.length === 0) throw new UsageError('give the address of the peer to ask')
  if (options.domain !== undefined) checkDomainName(options.domain)
  const joining = new Joining(addresses.map(String), resolveConnectTimeout(options.connectTimeoutMs), () => undefined)
  const node = await createHost({ networkKey: options.networkKey }, {})
  const finished = new AbortController()
  const { signal } = finished
  let answer = ''

  async function keepAsking(address: Multiaddr): Promise<void> {
    for (;;) {
      try {
        answer = await ask(node, address, options.domain ?? '', signal)
        return joining.succeed()
      } catch (error) {
        joining.record(address.toString(), faultOfError(error))
        await sleep(RETRY_MS, undefined, { signal })
      }
    }
  }

  await node.start()
  const asking = Promise.allSettled(addresses.map(keepAsking))
  try {
    await joining.wait(options.signal)
    return readStatus(answer)
  } finally {
    finished.abort()
    await asking
    await node.stop()
  }
}
