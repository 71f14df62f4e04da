import { expect } from 'chai'
import { spawnSync } from 'node:child_process'
import { temporaryFolder } from '../../bench/processes.js'
import { ROOT, runCli, startCli } from '../support/cli.js'
import { Lan } from '../support/namespaces.js'
import { describeInNamespaces } from './in-namespaces.js'

describeInNamespaces('commands that discover', () => {
  it('find a node that starts later, for the outbox and for its status', async () => {
    const lan = new Lan('192.168.1')
    const [laptop, server] = [lan.machine(20), lan.machine(21)]
    const env = { XDG_STATE_HOME: temporaryFolder() }
    const run = (...args) => runCli([...args, '--discover'], { launcher: laptop.launcher, env })
    expect((await run('pub', 'd', 'n=1', '--history', '1h', '--outbox', '--connect-timeout', '100ms')).code).to.equal(0)
    const lonely = await run('status', '--connect-timeout', '100ms')
    expect([lonely.code, lonely.stderr]).to.satisfy(
      ([code, text]) => code === 3 && /discovery found no peer/.test(text),
    )

    const node = startCli(['node', '--discover'], { launcher: server.launcher })
    expect(await node.waitForLine('stderr', /^ready/)).to.include('192.168.1.21:4710')
    expect(node.stderr).to.match(/^warning: with no network key/)
    expect(await run('flush')).to.include({ code: 0, stderr: 'flushed 1 event\n' })
    expect(await run('fetch', 'd')).to.include({ code: 0, stdout: '{"n":1}\n' })
    expect(node.stdout).to.include(JSON.parse((await run('status', '--json')).stdout).peer)
  })

  it('are refused in the build for browsers', () => {
    const program = `import { createPeer } from 'siftcast'
      await createPeer({ discover: true }).catch(({ code, message }) => console.log(code, message))`
    const { launcher } = new Lan('192.168.1').machine(20)
    const [command, ...args] = [
      ...launcher,
      process.execPath,
      '--conditions=browser',
      '--input-type=module',
      '-e',
      program,
    ]
    const { stdout, stderr } = spawnSync(command, args, { cwd: ROOT, encoding: 'utf8' })
    expect(stdout, stderr).to.match(/^ERR_USAGE a browser cannot discover/)
  })
})
