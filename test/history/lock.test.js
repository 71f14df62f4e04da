import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { cp, readdir, symlink } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { Worker } from 'node:worker_threads'
import { expect } from 'chai'
import { ClassicLevel } from 'classic-level'
import { openPeerStore } from '../../packages/node/test/store/open-peer-store.js'
import { failureOf, useTestnet } from '../support/testnet.js'

const STORE_MODULE = new URL('../../packages/node/test/store/open-peer-store.js', import.meta.url)
const OPENER = `const { openPeerStore } = await import('${STORE_MODULE}')
  const opening = openPeerStore(process.argv.at(-1))
  console.log(await opening.then((store) => store.close().then(() => 'free'), ({ message }) => /in use/.exec(message)?.[0] ?? message))`

/** What another process finds as it opens the store: 'free', or 'in use'. */
async function seenFromOutside(dataDir) {
  return (await promisify(execFile)(process.execPath, ['--input-type=module', '-e', OPENER, dataDir])).stdout.trim()
}

describe('history: the lock of a data directory', () => {
  const net = useTestnet()

  /** Runs `pause` before each call of this method of the LevelDB in `folder`. */
  function pauseBefore(method, folder, pause) {
    const original = ClassicLevel.prototype[method]
    ClassicLevel.prototype[method] = async function (...args) {
      if (this.location.endsWith(folder)) await pause()
      return original.apply(this, args)
    }
    net.afterStop(() => (ClassicLevel.prototype[method] = original))
  }

  it('holds until the last write of stop, after this process was refused it by any path or thread', async () => {
    const dataDir = await net.folder()
    const alias = join(await net.folder(), 'alias')
    await symlink(dataDir, alias, 'junction')
    const peer = await net.full({ dataDir })
    const jobs = await peer.domain({ name: 'jobs', history: { age: '1h' } })
    for (const path of [dataDir, alias])
      expect((await failureOf(net.full({ dataDir: path }))).message).to.include('in use')
    const thread = new Worker(new URL(`data:text/javascript,${encodeURIComponent(OPENER)}`), {
      argv: [dataDir],
      stdout: true,
    })
    expect(String(await once(thread.stdout, 'data'))).to.equal('in use\n')

    const seen = []
    pauseBefore('_batch', 'records', async () => seen.push(await seenFromOutside(dataDir)))
    await Promise.all([jobs.publish({ n: 0 }), peer.stop()])

    expect([...new Set(seen)]).to.eql(['in use'])
    expect(await seenFromOutside(dataDir)).to.equal('free')
  })

  it('holds all through an upgrade, and while the old store is emptied', async () => {
    const dataDir = await net.folder()
    await cp(new URL('fixtures/format-1', import.meta.url), dataDir, { recursive: true })
    const seen = []
    const look = async () => seen.push(await seenFromOutside(dataDir))
    let openings = 0
    // The first opening is the one that takes the lock.
    pauseBefore('_open', 'peer', () => openings++ > 0 && look())
    pauseBefore('_open', 'records', look)
    await (await openPeerStore(dataDir)).close()

    expect(seen).to.eql(['in use', 'in use', 'in use'])
    expect(await readdir(join(dataDir, 'peer'))).to.not.include('reopening')
    expect(await seenFromOutside(dataDir)).to.equal('free')
  })
})
