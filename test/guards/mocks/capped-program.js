// A real full peer that answers its parent process's questions about itself.
import { launchPeer } from '../../../packages/node/dist/internal.js'

const peer = await launchPeer({ listen: ['127.0.0.1:0'], ...JSON.parse(process.argv[2]) })
const violations = []
peer.addEventListener('warning', ({ detail }) => detail.kind === 'violation' && violations.push(detail.message))
await peer.ready()

const answers = {
  violations: () => violations,
  status: () => peer.status(),
  memory() {
    // Buffers are freed by the collection after the one that finds them dead.
    globalThis.gc()
    globalThis.gc()
    const { heapUsed, arrayBuffers } = process.memoryUsage()
    return heapUsed + arrayBuffers
  },
}
process.on('message', (question) => process.send(answers[question]()))
process.on('disconnect', () => process.exit())
process.send(peer.addresses()[0])
