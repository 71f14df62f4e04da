import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { readdir, symlink } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { Worker } from 'node:worker_threads'
import { expect } from 'chai'
import { ClassicLevel } from 'classic-level'
import { openDataDirectory } from '../../packages/node/dist/store/data-directory.js'
import { failureOf, useTestnet } from '../support/testnet.js'

const DIRECTORY_MODULE = new URL('../../packages/node/dist/store/data-directory.js', import.meta.url)
const OPENER = `const { openDataDirectory } = await import('${DIRECTORY_MODULE}')
  const opening = (await openDataDirectory(process.argv.at(-1))).openPeerStore()
  console.log(await opening.then((store) => store.close().then(() => 'free'), ({ message }) => /in use/.exec(message)?.[0] ?? message))`

/** What another process finds as it opens the store: 'free', or 'in use'. */
async function seenFromOutside(dataDir) {
  return (await promisify(execFile)(process.execPath, ['--input-type=module', '-e', OPENER, dataDir])).stdout.trim()
}

describe('history: the lock of a data directory', () => {
  const net = useTestnet()

  /** Runs `pause` before each call of this method of a peer's LevelDB. */
  function pauseBefore(method, pause) {
    const original = ClassicLevel.prototype[method]
    ClassicLevel.prototype[method] = async function (...args) {
      if (this.location.endsWith('peer')) await pause()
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
    pauseBefore('_batch', async () => seen.push(await seenFromOutside(dataDir)))
    await Promise.all([jobs.publish({ n: 0 }), peer.stop()])

    expect([...new Set(seen)]).to.eql(['in use'])
    expect(await seenFromOutside(dataDir)).to.equal('free')
  })

  it('holds while LevelDB is closed and opened again to shorten its list of files', async () => {
    const dataDir = await net.folder()
    const store = await (await openDataDirectory(dataDir)).openPeerStore()
    const seen = []
    pauseBefore('_open', async () => seen.push(await seenFromOutside(dataDir)))

    // The list notes the first key of each table, so a long one fills it soon.
    const record = { key: 'k'.repeat(4000), value: new Uint8Array(200_000) }
    for (let count = 0; count < 40 && seen.length === 0; count++) await store.write([record], [])
    await store.close()

    expect(seen).to.eql(['in use'])
    expect(await readdir(join(dataDir, 'peer'))).to.not.include('reopening')
    expect(await seenFromOutside(dataDir)).to.equal('free')
  })
})
