// Commands where services run: with no home directory, and with nobody reading their output.
import { execFileSync } from 'node:child_process'
import { closeSync, constants, openSync, readSync, writeFileSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { parse } from 'csv-parse/sync'
import { runCli, startCli, stopAllClis } from '../../support/cli.js'
import { range, until, useTestnet } from '../../support/testnet.js'
import { ANY_PORT, eventsOf } from './processes.js'

const JOBS = { name: 'jobs', history: { age: '1h' } }
/** What Node.js does for a user with no HOME and no passwd entry, which only root could arrange. */
const NO_HOME = `import os from 'node:os'; import { syncBuiltinESMExports } from 'node:module'
  os.homedir = () => { throw new Error('uv_os_homedir returned ENOENT') }; syncBuiltinESMExports()`

describe('the command line in its surroundings', () => {
  const net = useTestnet()
  afterEach(stopAllClis)
  before(function () {
    if (process.platform === 'win32') this.skip()
  })

  it('needs a home directory only for positions and the outbox, and then names --data-dir', async () => {
    const holder = await net.full()
    await holder.domain(JOBS)
    const dataDir = await net.folder()
    const common = { XDG_STATE_HOME: '', SIFTCAST_BOOTSTRAP: holder.addresses()[0] }
    const homeless = { ...common, NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(NO_HOME)}` }
    writeFileSync(join(dataDir, 'file'), '')
    const sub = ['sub', 'jobs', '--durable', 'worker', '--timeout', '1ms']

    for (const [args, env] of [
      [sub, homeless],
      [['pub', 'jobs', 'n=1', '--outbox'], homeless],
      [['flush'], { ...common, HOME: '' }],
      [sub, { ...common, HOME: join(dataDir, 'file') }],
    ]) {
      const { code, stderr } = await runCli(args, { env, cwd: dataDir })
      expect(stderr).to.match(/^error: .* give a directory with --data-dir\n$/)
      expect(code).to.equal(2)
    }
    for (const args of [
      ['pub', 'jobs', 'n=1'],
      [...sub, '--data-dir', dataDir],
    ]) {
      const { code, stderr } = await runCli(args, { env: homeless })
      expect(code, stderr).to.equal(0)
    }
  })

  describe('with a reader that has stalled', () => {
    const EVENTS = 1000

    /** Gives 0 where a blocking call would wait. */
    function unlessBlocked(call) {
      try {
        return call()
      } catch (error) {
        if (error.code !== 'EAGAIN') throw error
        return 0
      }
    }

    /** A pipe for a command's output. The zero bytes that `fill` adds are left out of what is read. */
    async function openPipe(redirect = '') {
      const path = join(await net.folder(), 'pipe')
      execFileSync('mkfifo', [path])
      const pipe = openSync(path, constants.O_RDWR | constants.O_NONBLOCK)
      net.afterStop(() => closeSync(pipe))
      let text = ''
      return {
        launcher: ['sh', '-c', `exec "$@" >"$0" ${redirect}`, path],
        /** All that has been read, after up to `bytes` more. */
        read(bytes = 1024 * 1024) {
          const buffer = Buffer.alloc(bytes)
          const length = unlessBlocked(() => readSync(pipe, buffer))
          return (text += buffer.toString('latin1', 0, length).replaceAll('\0', ''))
        },
        fill() {
          for (let bytes = 0; bytes < 1024 * 1024; bytes++) if (!unlessBlocked(() => writeSync(pipe, '\0'))) return
        },
      }
    }

    /** Gives the environment of commands that read a history of far more than a pipe holds. */
    async function storeJobs() {
      const holder = await net.full()
      const jobs = await holder.domain(JOBS)
      await Promise.all(range(EVENTS).map((n) => jobs.publish({ n, note: `"job"\n${'x'.repeat(500)}` })))
      return { SIFTCAST_BOOTSTRAP: holder.addresses()[0], SIFTCAST_DATA_DIR: await net.folder() }
    }

    async function stopStalled(args, { env, signal, redirect }) {
      const pipe = await openPipe(redirect)
      const cli = startCli(args, { env, launcher: pipe.launcher })
      await until(() => pipe.read(64).includes('xxx'))
      pipe.fill()
      return { ...(await cli.stop(signal)), stdout: pipe.read() }
    }

    for (const [output, signal, end, rowsOf] of [
      ['ndjson', 'SIGTERM', 0, eventsOf],
      ['csv', 'SIGHUP', 'SIGHUP', (text) => parse(text, { columns: true })],
    ]) {
      it(`sub --durable exits at ${signal}, and resumes after the last ${output} record that was written`, async () => {
        const env = await storeJobs()
        const args = ['sub', 'jobs', '--since', 'all', '--durable', 'worker', '--output', output]

        const first = await stopStalled(args, { env, signal })
        expect([first.code ?? first.signal, first.stdout.at(-1)]).to.eql([end, '\n'])
        expect(first.stderr).to.include('warning: nothing is reading the output')
        const before = rowsOf(first.stdout)
        const second = await runCli([...args, '--count', String(EVENTS - before.length)], { env })
        expect([...before, ...rowsOf(second.stdout)].map(({ n }) => Number(n))).to.eql(range(EVENTS))
      })
    }

    it('fetch exits at SIGINT, although its stderr has stalled too', async () => {
      const { code } = await stopStalled(['fetch', 'jobs'], {
        env: await storeJobs(),
        signal: 'SIGINT',
        redirect: '2>&1',
      })
      expect(code).to.equal(130)
    })

    it('node exits at SIGTERM, although it could not print its address', async () => {
      const { launcher, fill } = await openPipe()
      fill()
      const node = startCli(['node', '--listen', ANY_PORT, '--http', ANY_PORT], { launcher })
      await node.waitForLine('stderr', /^dashboard/)
      expect((await node.stop('SIGTERM')).code).to.equal(0)
    })
  })
})
