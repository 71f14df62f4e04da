// Opens and closes the store of a data directory. Given a number, it is killed at that step that reaches the disk.
import { open } from 'node:fs/promises'
import { ClassicLevel } from 'classic-level'
import { openPeerStore } from '../../../packages/node/test/store/open-peer-store.js'

const [dataDir, fatalStep] = process.argv.slice(2)
let steps = 0

function countCalls(prototype, methods) {
  for (const method of methods) {
    const original = prototype[method]
    prototype[method] = function (...args) {
      if (++steps === Number(fatalStep)) process.kill(process.pid, 'SIGKILL')
      return original.apply(this, args)
    }
  }
}

const handle = await open(process.execPath)
await handle.close()
countCalls(Object.getPrototypeOf(handle), ['writev', 'sync', 'datasync'])
countCalls(ClassicLevel.prototype, ['_open', '_batch', '_close'])

await (await openPeerStore(dataDir)).close()
