// Only type-checked: it compiles against the first release, and must go on compiling.
import { createPeer, defineSchema, SiftcastError } from 'siftcast'
import type { AttributeDefinition, Domain, EventOf, InputOf, Json, Peer, SiftcastEvent, Subscription } from 'siftcast'

interface Described extends AttributeDefinition {
  readonly unit?: string
}
export const celsius: Described = { type: 'number', unit: '°C' }

const schema = defineSchema({
  name: 'quakes',
  attributes: { net: { type: 'string', enum: ['us', 'ak'], required: true }, 'geo.lat': 'number', time: 'timestamp' },
})
type Quakes = Domain<EventOf<typeof schema>, InputOf<typeof schema>>

const restart = async (old: Peer): Promise<Peer> => old.stop().then(() => createPeer())

export async function use(): Promise<void> {
  let peer = await createPeer({ listen: ['127.0.0.1:0'] })
  peer = await restart(peer)
  const quakes: Quakes = await peer.domain<typeof schema>(schema)
  await quakes.publish({ net: 'us', time: new Date(), geo: { lat: 1 }, other: [1] })
  const plain: Domain = await peer.domain('plain', { validator: ({ data }) => data.n !== 0 })
  await plain.publish({ at: new Date() })
  for await (const { data } of await plain.subscribe('n > 1')) data.n satisfies Json
  for await (const { data } of quakes.fetch()) data.net satisfies 'us' | 'ak'
}

export class OwnError extends SiftcastError {
  override readonly code: string = 'ERR_OWN'
}
export const isKnown = ({ code }: SiftcastError): boolean => code === 'ERR_OTHER' || code.startsWith('ERR_')
export const withCode = (code: string): SiftcastError => new SiftcastError('', code)

// Test doubles. The interfaces gain members, so a double picks what it has, or is asserted.
export const event: SiftcastEvent = { id: '', publisher: '', time: 0, data: {}, json: '{}', payload: undefined }
export const publisher: Pick<Domain, 'name' | 'publish'> = { name: 'x', publish: async () => undefined }

class Replay implements Pick<Subscription, 'close' | typeof Symbol.asyncIterator> {
  async close(): Promise<void> {}
  async *[Symbol.asyncIterator](): AsyncIterator<SiftcastEvent> {
    yield event
  }
}
export const replay = new Replay() as Subscription
export const double = { ...publisher, subscribe: async () => replay } as Partial<Domain> as Domain
