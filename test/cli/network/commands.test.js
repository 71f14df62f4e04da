import { expect } from 'chai'
import { execFile } from 'node:child_process'
import { statSync } from 'node:fs'
import { promisify } from 'node:util'
import { BIN, cleanEnvironment, runCli, startCli, stopAllClis } from '../../support/cli.js'
import { eventsOf, ndjson, Scratch, startNode, startSub } from './processes.js'

describe('commands around one node', () => {
  let scratch, node, env
  const run = (args, input = '') => runCli(args, { env, input })
  const subscribe = (...args) => startSub(args, { env })
  /** Runs a shell script in which `siftcast` is the command under test. */
  const shell = (script) =>
    promisify(execFile)('sh', ['-c', `siftcast() { "$NODE" "$BIN" "$@"; }; ${script}`], {
      env: cleanEnvironment({ ...env, NODE: process.execPath, BIN }),
    })

  before(async () => {
    scratch = new Scratch()
    node = await startNode()
    env = { SIFTCAST_BOOTSTRAP: node.lines('stdout')[0], XDG_STATE_HOME: scratch.root }
  })
  after(async () => {
    await stopAllClis()
    scratch.remove()
  })

  it('pub leaves stdin to a read loop, sends a last line with no newline, and takes empty input', async () => {
    const [sub, empty, unheard] = await Promise.all([
      subscribe('lines', '--count', '6'),
      run(['pub', 'lines']),
      run(['pub', 'unheard', 'a=1']),
    ])
    expect(empty.code).to.equal(0)
    expect(unheard.code).to.equal(0)
    expect(unheard.stderr).to.match(/^note: unheard has no subscribers and no history/)

    const [loop, unended] = await Promise.all([
      shell(`printf '1\\n2\\n' | while read n; do siftcast pub lines n=$n || exit; done`),
      run(['pub', 'lines'], '{"n":3}\n{"n":4}\n{"n":\n{"n":5}\n{"n":12345678901234567890}'),
    ])
    expect(loop.stderr).to.equal('')
    expect(unended.code).to.equal(1)
    expect(unended.stderr).to.match(/^error: line 3: .*\nsent 4 events/)
    expect((await sub.exited).code).to.equal(0)
    expect(sub.lines('stdout')).to.have.members([1, 2, 3, 4, 5, '12345678901234567890'].map((n) => `{"n":${n}}`))
  })

  it('sub prints exactly --count events in each format, and ends quietly when its reader has gone', async () => {
    const subs = await Promise.all(
      ['ndjson', 'csv', 'table'].map((format) => subscribe('counts', 'n>1', '--count', '2', '--output', format)),
    )
    const pub = startCli(['pub', 'counts', '--rate', '500'], {
      env,
      input: ndjson(Array.from({ length: 30_000 }, (_, n) => ({ n }))),
    })
    const piped = await shell('{ siftcast sub counts; echo "exit $?" >&2; } | head -1')
    expect(piped.stdout).to.match(/^{"n":\d+}\n$/)
    expect(piped.stderr).to.equal('subscribed to all of counts\nexit 0\n')

    const ends = await Promise.all(subs.map((sub) => sub.exited))
    expect(ends.map(({ stdout }) => stdout.replaceAll('\r', ''))).to.eql([
      '{"n":2}\n{"n":3}\n',
      'n\n2\n3\n',
      'n\n2\n3\n',
    ])
    for (const end of ends) expect(end).to.include({ code: 0, stderr: 'subscribed to counts where n > 1\n' })
    expect(await pub.stop('SIGINT'), 'a pub that is cut short').to.include({ code: 130 })
    expect(pub.stderr).to.match(/^sent [\d,]+ events/m)
  })

  it('carries a payload byte for byte, under the identity and the payload key that keygen made', async () => {
    const [identity, payloadKey] = [scratch.path('me.key'), scratch.path('payload.key')]
    const [{ stdout: peerId }] = await Promise.all([
      run(['keygen', 'identity', identity]),
      run(['keygen', 'payload', payloadKey]),
    ])
    expect(statSync(identity).mode & 0o777).to.equal(0o600)
    const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte))
    const [plain, secret] = await Promise.all([
      subscribe('bytes', '--meta', '--count', '2'),
      subscribe('bytes', 'sealed', '--meta', '--count', '1', '--payload-key', payloadKey),
    ])
    await Promise.all([
      run(['pub', 'bytes', 'sealed=false', '--payload', scratch.write('bytes', bytes)]),
      run(
        ['pub', 'bytes', 'sealed=true', '--payload', '-', '--payload-key', payloadKey, '--identity', identity],
        bytes,
      ),
    ])
    const asSent = eventsOf((await plain.exited).stdout).map(({ data, payload }) => [
      data.sealed,
      payload === bytes.toString('base64'),
    ])
    expect(asSent).to.have.deep.members([
      [false, true],
      [true, false],
    ])
    expect(JSON.parse((await secret.exited).stdout)).to.include({
      publisher: peerId.trim(),
      payload: bytes.toString('base64'),
    })
  })

  it('fetches history, and resumes a durable sub right after its last line', async () => {
    const readings = [1, 2, 3, 4, 5].map((n) => ({ n, id: n % 2 }))
    expect(await run(['pub', 'kept', '--history', '1h', '--latest-by', 'id'], ndjson(readings))).to.include({ code: 0 })
    const durable = ['sub', 'kept', '--durable', 'reader', '--since', 'all']
    const [limited, latest, latestThenLive, first, none] = await Promise.all([
      run(['fetch', 'kept', 'n > 1', '--since', '10m', '--limit', '3']),
      run(['fetch', 'kept', '--latest']),
      run(['sub', 'kept', 'n != 4', '--latest', '--count', '1']),
      run([...durable, '--count', '2']),
      run(['fetch', 'never-kept']),
    ])
    const rest = await run([...durable, '--count', '4', '--idle', '1s'])
    const numbersOf = ({ code, stdout }) => ({ code, n: eventsOf(stdout).map(({ n }) => n) })
    expect([limited, latest, latestThenLive, first, rest, none].map(numbersOf)).to.eql([
      { code: 0, n: [2, 3, 4] },
      { code: 0, n: [4, 5] },
      { code: 0, n: [5] },
      { code: 0, n: [1, 2] },
      { code: 4, n: [3, 4, 5] },
      { code: 2, n: [] },
    ])
    expect(none.stderr).to.match(/^error: .*no history.*--history\n$/)
  })

  it('pub holds its input to a schema that is announced while it runs', async () => {
    const pub = startCli(['pub', 'strict'], { env })
    const sub = await subscribe('strict')
    pub.child.stdin.write('{"n":"before"}\n')
    await sub.waitForLine('stdout', /before/)
    const announced = await run(['schema', 'announce', '-'], 'name: strict\nattributes: { n: { type: number } }')
    expect(announced).to.include({ code: 0, stderr: 'announced version 1 of strict\n' })
    const conflict = await run(['pub', 'strict', 'n=1', '--history', '1h'])
    expect(conflict.code).to.equal(2)
    expect(conflict.stderr).to.match(/^error: .*different schema.*raise the version.*\n$/)

    pub.child.stdin.end('{"n":"after"}\n{"n":2}\n')
    expect(await pub.exited).to.include({ code: 1 })
    expect(pub.stderr).to.match(/^error: line 2: .*must be a number/m)
    await sub.waitForLine('stdout', /2/)
    expect(await sub.stop('SIGTERM')).to.include({ code: 0, stdout: '{"n":"before"}\n{"n":2}\n' })
  })

  it('a second Ctrl-C ends a pub that is waiting for acknowledgements', async () => {
    const pub = startCli(['pub', 'stuck'], { env })
    pub.child.stdin.write('{"n":1}\n')
    await pub.waitForLine('stderr', /^note/)
    node.child.kill('SIGSTOP')
    // The bad row's error shows that the row before it has been read.
    pub.child.stdin.write('{"n":2}\n]\n')
    await pub.waitForLine('stderr', /^error: line 3/)
    pub.child.kill('SIGINT')
    await pub.waitForLine('stderr', /^stopping/)
    expect(await pub.stop('SIGTERM')).to.include({ code: 143 })
    node.child.kill('SIGCONT')
  })
})
