// Stops peers during a dial, a join and a repair. Nothing ends this process but its running out of work.
import { createPeer } from 'siftcast'
import { launchPeer } from '../../../packages/node/dist/internal.js'
import { ANY_PORT, failureOf, Testnet, until } from '../../support/testnet.js'

const net = new Testnet()

const mute = await net.server((socket) => socket.resume())
const dialling = new AbortController()
const dial = failureOf(createPeer({ listen: [ANY_PORT], bootstrap: [mute.address], signal: dialling.signal }))
await until(() => mute.sockets.size > 0)
dialling.abort()
console.log((await dial).name)

const [first, second, third] = await net.grow(3)
const joiner = await launchPeer({ listen: [ANY_PORT], bootstrap: first.addresses() })
await until(() => joiner.status().links.length > 0)
await joiner.stop()

await (await third.domain('repaired')).subscribe()
await (await second.domain('repaired')).publish({ n: 1 })
await first.stop({ signal: AbortSignal.abort() })
await Promise.all([second.stop(), third.stop()])
await net.stop()
console.log('stopped')
