import { expect } from 'chai'
import { execFileSync } from 'node:child_process'
import { createHash, randomBytes } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { eventsOf, ndjson, Scratch, startNetwork, startSub } from '../cli/network/processes.js'
import { BIN, runCli, startCli, stopAllClis } from '../support/cli.js'
import { range, until } from '../support/testnet.js'

const HISTORY = ['--history', '1h']
const numbered = (count, from) => ndjson(range(count, from).map((n) => ({ n })))

describe('commands that share work', () => {
  let scratch, nodes, env
  const run = (args, input = '') => runCli(args, { env, input })
  const subscribe = (...args) => startSub(args, { env })

  before(async () => {
    scratch = new Scratch()
    nodes = await startNetwork(2, (at) => ['--data-dir', scratch.path(`node${at}`), '--http', '127.0.0.1:0'])
    env = { SIFTCAST_BOOTSTRAP: nodes[0].address, XDG_STATE_HOME: scratch.root }
  })
  after(async () => {
    await stopAllClis()
    scratch.remove()
  })

  it('sub --group prints each line once, takes no more than --count, and shows in group list and the metrics', async () => {
    const members = [
      await subscribe('lines', '--group', 'g', '--count', '30', ...HISTORY),
      await subscribe('lines', '--group', 'g', '--count', '30'),
    ]
    await run(['pub', 'lines'], numbered(100))
    const ends = await Promise.all(members.map(({ exited }) => exited))
    const list = await run(['group', 'list', 'lines'])
    const rest = await run(['sub', 'lines', '--group', 'g', '--idle', '500ms', '--meta'])
    const pages = await Promise.all(
      nodes.map(async ({ stderr }) => (await fetch(`${/http:\/\/[\d.:]+/.exec(stderr)[0]}/metrics`)).text()),
    )

    expect([...ends, rest].map(({ code }) => code)).to.eql([0, 0, 0])
    expect(list.stdout).to.match(/^group +members +backlog +in hand +retries +filter\ng +0 +40 +0 +0/)
    const numbers = [
      ...ends.flatMap(({ stdout }) => eventsOf(stdout)),
      ...eventsOf(rest.stdout).map(({ data }) => data),
    ]
    expect(numbers.map(({ n }) => n).sort((a, b) => a - b)).to.eql(range(100))
    expect(eventsOf(rest.stdout).map(({ attempt }) => attempt)).to.eql(Array(40).fill(1))
    expect(pages.join('')).to.match(/^siftcast_groups 1$/m)
  })

  it('--exec gets the event only on stdin, and what keeps failing goes to the dead letters', async () => {
    const trap = scratch.path('trap')
    const dead = await subscribe('failed', '--count', '2')
    const exec = `read -r line; case "$line" in *bad*) exit 3;; *hangs*) sleep 60;; esac; printf '%s\\n' "$line"`
    const worker = await subscribe(
      'tasks',
      '--group',
      'g',
      '--exec',
      exec,
      '--max-attempts',
      '2',
      '--ack-timeout',
      '1s',
      '--dead-letter',
      'failed',
      ...HISTORY,
    )
    const good = { text: `$(touch ${trap}); \`touch ${trap}\`` }
    await run(['pub', 'tasks'], ndjson([{ text: 'bad' }, good, { text: 'hangs' }]))
    const letters = eventsOf((await dead.exited).stdout)
    const { code, stdout, stderr } = await worker.stop('SIGINT')

    expect(letters.map(({ data, attempts }) => [data.text, attempts])).to.have.deep.members([
      ['bad', 2],
      ['hangs', 2],
    ])
    expect([code, eventsOf(stdout), existsSync(trap)]).to.eql([0, [good], false])
    expect(stderr).to.include('the command exited with 3').and.include('it took over 1s')
  })

  it("moves a killed worker's job to another, and lets a command finish at Ctrl-C", async () => {
    const release = scratch.path('release')
    const exec = `cat; for turn in $(seq 600); do [ -e ${release} ] && break; sleep 0.1; done`
    const victim = await subscribe('slow', '--group', 'g', '--exec', 'cat; kill -9 $PPID', ...HISTORY)
    await run(['pub', 'slow', 'n=1'])
    expect((await victim.exited).signal).to.equal('SIGKILL')
    const heir = await subscribe('slow', '--group', 'g', '--exec', exec, '--meta')
    expect(JSON.parse(await heir.waitForLine('stdout', /./))).to.deep.include({ attempt: 2, data: { n: 1 } })
    const stopping = heir.stop('SIGINT')
    await heir.waitForLine('stderr', /^stopping/)
    scratch.write('release', '')

    expect((await stopping).code).to.equal(0)
    expect(eventsOf((await run(['group', 'list', 'slow', '--json'])).stdout)[0]).to.include({
      backlog: 0,
      inHand: 0,
      retries: 1,
    })
  })

  it('takes no further job while its commands finish at Ctrl-C', async () => {
    const exec = `cat; for turn in $(seq 600); do [ -e ${scratch.path('drained')} ] && break; sleep 0.1; done`
    const worker = await subscribe('drain', '--group', 'g', '--exec', exec, '--max-pending', '2', ...HISTORY)
    await run(['pub', 'drain', 'n=1'])
    await worker.waitForLine('stdout', /./)
    const stopping = worker.stop('SIGINT')
    await worker.waitForLine('stderr', /^stopping/)
    await run(['pub', 'drain', 'n=2'])
    const heir = await run(['sub', 'drain', '--group', 'g', '--meta', '--count', '1', '--timeout', '10s'])
    scratch.write('drained', '')

    expect((await stopping).code).to.equal(0)
    expect(eventsOf(heir.stdout).map(({ data, attempt }) => [data.n, attempt])).to.eql([[2, 1]])
  })

  it('kills an overdue command that ignores SIGTERM', async () => {
    const exec = `trap '' TERM; grep -q 1 && exit; sleep 20; echo survived`
    const limits = ['--ack-timeout', '1s', '--max-attempts', '1', '--count', '1']
    const worker = await subscribe('deaf', '--group', 'g', '--exec', exec, ...limits, ...HISTORY)
    await run(['pub', 'deaf'], numbered(2))

    expect(await worker.exited).to.include({ code: 0, stdout: '' })
  })

  it('ends a worker that cannot save, or whose output nobody reads, before it has failed every job', async () => {
    const folder = scratch.path('removed')
    const saver = await subscribe('spared', '--group', 'save', '--save', folder, '--timeout', '15s', ...HISTORY)
    rmSync(folder, { recursive: true })
    await run(['pub', 'spared', 'n=1', '--attach', 'README.md'])
    const writer = await runCli(
      ['sub', 'spared', '--group', 'write', '--since', 'all', '--exec', 'yes', '--timeout', '15s'],
      {
        env,
        launcher: ['sh', '-c', '"$@" | true', 'sh'],
      },
    )
    const { code, stderr } = await saver.exited
    const groups = eventsOf((await run(['group', 'list', 'spared', '--json'])).stdout)

    expect(groups.map(({ backlog, retries }) => [backlog, retries])).to.eql([
      [1, 1],
      [1, 1],
    ])
    expect([code, stderr.includes('cannot save into')]).to.eql([1, true])
    expect(writer.stderr).to.include('nothing reads')
  })

  it('group reset and remove do so, and mistakes exit 2', async () => {
    await run(['pub', 'again', ...HISTORY], numbered(3))
    const member = await subscribe('again', '--group', 'resize')
    expect((await run(['group', 'reset', 'again', 'resize', '--since', 'all'])).code).to.equal(0)
    await member.waitUntil(() => member.stdout === numbered(3))
    const mistakes = [
      [['group', 'remove', 'again', 'resise'], 'did you mean "resize"'],
      [['sub', 'again', '--exec', 'cat'], 'add --group NAME'],
      [['serve', 'again', '--exec', ''], '--exec needs a command'],
      [['sub', 'nothing', '--group', 'g'], 'keeps no history'],
      [['pub', 'again', '--attach', 'README.md'], '--attach goes with one event'],
    ]
    for (const [args, text] of mistakes)
      expect(await run(args))
        .to.include({ code: 2 })
        .with.property('stderr')
        .that.includes(text)
    await run(['group', 'remove', 'again', 'resize'])

    expect(await member.exited)
      .to.include({ code: 1 })
      .with.property('stderr')
      .that.includes('was removed')
  })

  it('pub ends at SIGTERM while it waits for more of a named pipe', async () => {
    const path = scratch.path('pipe')
    execFileSync('mkfifo', [path])
    const pub = startCli(['pub', 'piped', 'n=1', '--attach', path, ...HISTORY], { env })
    const writer = await open(path, 'w')
    // More than a pipe holds, so it has begun to read.
    await writer.writeFile(randomBytes(300_000))
    const { code } = await pub.stop('SIGTERM')
    await writer.close()

    expect(code).to.be.a('number').and.not.equal(0)
  })

  it('serve answers request, whose exit code says what went wrong', async () => {
    const server = startCli(
      [
        'serve',
        'prices',
        'n > 0',
        '--exec',
        `read -r line; case "$line" in *2*) exit 1;; *3*) sleep 60;; esac; echo "$line"`,
      ],
      { env },
    )
    await server.waitForLine('stderr', /^serving/)
    const ends = await Promise.all(
      [['n=1'], ['n=0'], ['n=2'], ['n=3', '--timeout', '2s']].map((args) => run(['request', 'prices', ...args])),
    )

    expect(ends.map(({ code, stdout }) => [code, stdout])).to.eql([
      [0, '{"n":1}\n'],
      [3, ''],
      [1, ''],
      [4, ''],
    ])
    expect((await server.stop('SIGINT')).code).to.equal(0)
  })

  it('pub --attach and --save carry a file and stdin, under their hashes, with progress on a terminal', async () => {
    const [one, other] = [randomBytes(5_000_000), randomBytes(300_000)]
    const folder = scratch.path('new/saved')
    const sub = await subscribe('builds', '--save', folder, '--count', '3', '--meta', ...HISTORY)
    const onTerminal = (line) =>
      startCli([], {
        env: { ...env, NODE: process.execPath, BIN },
        input: '',
        launcher: ['sh', '-c', `script -qec '"$NODE" "$BIN" ${line}' /dev/null`],
      }).exited
    const sent = await onTerminal(`pub builds n=0 --attach ${scratch.write('one', one)}`)
    await run(['pub', 'builds', 'n=1'])
    await run(['pub', 'builds', 'n=2', '--attach', '-'], other)
    const lines = eventsOf((await sub.exited).stdout).sort((a, b) => a.data.n - b.data.n)
    const fetched = await onTerminal(`fetch builds --save ${folder}`)
    const [oneHash, otherHash] = [one, other].map((bytes) => createHash('sha256').update(bytes).digest('hex'))

    expect(lines.map(({ attachment }) => attachment)).to.eql([
      { size: one.length, file: `${folder}/${oneHash}` },
      undefined,
      { size: other.length, file: `${folder}/${otherHash}` },
    ])
    expect(readdirSync(folder)).to.have.members([oneHash, otherHash])
    expect(readFileSync(`${folder}/${oneHash}`).equals(one)).to.equal(true)
    expect(sent.stdout).to.match(/sent [\d.]+ MiB of 4.8 MiB \(\d+%\)/)
    expect(fetched.stdout).to.match(/saved [\d.]+ MiB of 4.8 MiB \(\d+%\)/)
  })

  it('gives subscribers and a fetch one order of many publishers', async () => {
    const schema = scratch.write('ledger.yaml', 'name: ledger\norder: total\nhistory: { age: 1h }\n')
    const subs = [
      await subscribe('ledger', '--schema', schema, '--count', '1200'),
      await subscribe('ledger', '--count', '1200', '--bootstrap', nodes[1].address),
    ]
    await Promise.all(range(4).map((at) => run(['pub', 'ledger', '--rate', '200'], numbered(300, 1000 * at))))
    await until(() => subs.every((sub) => sub.lines('stdout').length === 1200))
    const [first, ...others] = [
      ...(await Promise.all(subs.map(({ exited }) => exited))),
      await run(['fetch', 'ledger']),
    ]

    for (const { code, stdout } of others) expect([code, stdout === first.stdout]).to.eql([0, true])
  })
})
