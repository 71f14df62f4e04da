import { expect } from 'chai'
import { mkdirSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { createProgram } from '../../../packages/node/dist/cli/main.js'
import { runCli } from '../../support/cli.js'
import { failureOf, useTestnet } from '../../support/testnet.js'

describe('--config', () => {
  const scratch = useTestnet()
  const environment = process.env
  let folder, file

  beforeEach(async () => {
    folder = join(await scratch.folder(), 'etc')
    mkdirSync(folder)
    file = join(folder, 'peer.yaml')
  })
  afterEach(() => (process.env = environment))

  /** The flags that a command would run with. */
  async function flagsOf(content, args = ['node'], variables = {}) {
    writeFileSync(file, content)
    process.env = { SIFTCAST_CONFIG: file, ...variables }
    const program = createProgram('0')
    let flags
    const command = program.commands.find((each) => each.name() === args[0])
    await command.action(() => void (flags = command.opts())).parent.parseAsync(args, { from: 'user' })
    return Object.fromEntries(Object.entries(flags).filter(([name]) => name !== 'config'))
  }

  it('reads each kind of flag, keeps text as it was written, and finds paths from the file', async () => {
    const content = `
      listen: [0.0.0.0:4710, '[::]:4710']
      bootstrap: []
      discover: yes
      connect-timeout: 1m
      http-token: 0x10
      data-dir: ../data
      identity: ~/me.key
      network-key: /keys/net.key
      peer-limit:
        maxHistoryBytes: 20GiB
        maxReplicas: 3`
    expect(await flagsOf(content)).to.eql({
      listen: ['0.0.0.0:4710', '[::]:4710'],
      discover: true,
      connectTimeout: 60_000,
      httpToken: '0x10',
      dataDir: join(folder, '..', 'data'),
      identity: join(homedir(), 'me.key'),
      networkKey: '/keys/net.key',
      peerLimit: ['maxHistoryBytes=20GiB', 'maxReplicas=3'],
    })
    for (const empty of ['', '# nothing yet\n', '---\n', 'discover: false']) expect(await flagsOf(empty)).to.eql({})
  })

  it('gives way to a variable, which gives way to a flag; limits do so one by one', async () => {
    const content = 'listen: a:1\nbootstrap: a:1\nannounce: a:1\ndiscover: true\npeer-limit: maxHistoryBytes=9GiB'
    const variables = {
      SIFTCAST_LISTEN: 'b:1',
      SIFTCAST_BOOTSTRAP: 'b:1',
      SIFTCAST_ANNOUNCE: '',
      SIFTCAST_DISCOVER: '0',
    }
    expect(await flagsOf(content, ['node', '--listen', 'c:1', '--peer-limit', 'maxReplicas=3'], variables)).to.eql({
      listen: ['c:1'],
      bootstrap: ['b:1'],
      announce: ['a:1'],
      peerLimit: ['maxHistoryBytes=9GiB', 'maxReplicas=3'],
    })
  })

  it("ignores other commands' keys, replaces a default, and supplies a required flag", async () => {
    const content = 'http: 8080\noutput: csv\nschema: d.yaml\nrate: nonsense'
    const schema = join(folder, 'd.yaml')
    expect(await flagsOf(content)).to.eql({ http: '8080', schema })
    expect(await flagsOf(content, ['match', ''])).to.eql({ output: 'csv', schema })
    expect(await flagsOf(content, ['explain', ''])).to.eql({ schema })
    expect((await runCli(['explain', ''])).stderr).to.equal(
      "error: required option '--schema <file>' not specified; see --help\n",
    )
  })

  it('reads a file as Windows saves it, or as it was pasted', async () => {
    const content = '\ufeffhttp:\u00a08080\r\nlisten:\r\n\t- a:1\r\n'
    for (const encoding of ['utf8', 'utf16le'])
      expect(await flagsOf(Buffer.from(content, encoding))).to.eql({ http: '8080', listen: ['a:1'] })
  })

  it('names the line and the cause of each mistake, and quotes no secret', async () => {
    const mistakes = [
      ['lisen: a:1', 'unknown key "lisen"; did you mean listen?'],
      ['dataDir: x', 'did you mean data-dir?'],
      ['--data-dir: x', 'did you mean data-dir?'],
      ['outptu: csv', 'did you mean output?'],
      ['colour: red', 'the keys are the names of flags'],
      ['config: other.yaml', 'cannot name another'],
      ['network-key:', 'network-key has no value'],
      ['discover: maybe', 'takes true or false'],
      ['connect-timeout: soon', 'cannot be "soon". Write a duration'],
      ['log: xml', 'text, json'],
      ['http-token: [secret, secret]', 'takes one value'],
      ['http-token: { a: secret }', 'no keys of its own'],
      ['http-token: *secret', 'in quotes'],
      ['http-token: !secret x', 'in quotes'],
      ['http-token:secret', 'not valid YAML'],
      ['listen: [::1]:4710', 'in quotes'],
      ['data-dir: "C:\\data"', 'single quotes'],
      ['http: 1', 'appears twice'],
      ['---', 'one document'],
    ]
    for (const [line, cause] of mistakes) {
      const { code, message } = await failureOf(flagsOf(`http: 8080\n${line}\n`))
      expect(code, line).to.equal('ERR_USAGE')
      expect(message).to.include(`${file}, line 2: `).and.include(cause).and.not.include('secret')
    }
    expect((await failureOf(flagsOf('http=8080'))).message).to.include('write each flag as a key')
    expect((await failureOf(flagsOf(`http: ${'['.repeat(30_000)}`))).code).to.equal('ERR_USAGE')
    expect((await failureOf(flagsOf('#'.repeat(70_000)))).message).to.include('64 KiB')
  })

  it('has a key for every flag of every command, which is a path wherever the help names a file or a folder', () => {
    const leavesOf = (command) => (command.commands.length === 0 ? [command] : command.commands.flatMap(leavesOf))
    for (const command of leavesOf(createProgram('0'))) {
      expect(command.options.map(({ long }) => long)).to.include.members(['--config', '--log'])
      for (const { flags } of command.options) expect(flags).not.to.match(/<(path|folder|directory|\w+-file)>/)
    }
  })
})

describe('--log json', () => {
  const linesOf = ({ stderr }) =>
    stderr
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line))

  it('writes a failure as one line with its time, code and caret, also if the command line is wrong', async () => {
    const startMs = Date.now()
    const [badFilter, badFlag] = await Promise.all([
      runCli(['match', "a = '\u009b' AND", '--log', 'json']),
      runCli(['match', '', '--flie'], { env: { SIFTCAST_LOG: 'json' } }),
    ])
    const [failure, ...others] = linesOf(badFilter)
    expect([badFilter.code, others]).to.eql([2, []])
    expect(failure)
      .to.have.keys('time', 'level', 'message', 'code', 'caret')
      .and.include({ level: 'error', code: 'ERR_FILTER' })
    expect(failure.time).to.match(/^\d{4}-.*Z$/)
    expect(Date.parse(failure.time)).to.be.within(startMs, Date.now())
    expect(badFilter.stderr).not.to.include('\u009b')
    expect(linesOf(badFlag)[0].message).to.include('did you mean --file')
  })
})
