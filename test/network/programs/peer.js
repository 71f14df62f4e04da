// A peer in a process of its own. It subscribes to a domain, prints its address, and runs until it is killed.
import { createPeer } from 'siftcast'

const peer = await createPeer({ listen: ['127.0.0.1:0'] })
await (await peer.domain(process.argv[2])).subscribe()
console.log(peer.addresses()[0])
