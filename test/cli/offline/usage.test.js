import { expect } from 'chai'
import { readFileSync } from 'node:fs'
import { createProgram } from '../../../packages/node/dist/cli/main.js'
import { runCli, stopAllClis } from '../../support/cli.js'

describe('mistakes on the command line', () => {
  afterEach(stopAllClis)

  const mistakes = [
    ['a misspelt flag', ['match', '', '--fiel', 'x'], '', 2, /unknown option '--fiel' \(did you mean --file\?\)/],
    ['a bad value with a terminal escape', ['match', '', '--type', 'a=\x1b[2J'], '', 2, /\\u001b\[2J.*NAME=TYPE/],
    ['a missing file', ['match', '', '--file', 'none.csv'], '', 2, /cannot read none.csv: there is no such file/],
    ['a bad schema', ['schema', 'check', '-'], 'name: x\nindices: [[a]]', 2, /line 2.*"a"/],
    [
      'an event that breaks its schema',
      ['match', '', '--schema', 'examples/quakes.yaml'],
      '{"id":"x","mag":11}',
      1,
      /line 1: .*mag.*10/,
    ],
    ['an ambiguous file', ['match', ''], 'a;b\nx;1.234\n', 1, /stdin, line 2: b: "1.234".*--decimal/],
  ]
  for (const [name, args, input, code, cause] of mistakes) {
    it(`answers ${name} with one line and exit code ${code}`, async () => {
      const run = await runCli(args, { input })
      expect(run.stderr)
        .to.match(/^error: [ -~]+\n$/)
        .and.match(cause)
      expect(run).to.include({ code, stdout: '' })
    })
  }

  it('shows a caret under the fault in a filter', async () => {
    const { code, stderr } = await runCli(['match', 'a = 1 && b = 2'])
    const [message, text, caret, end] = stderr.split('\n')
    expect(message).to.match(/^error: .*write AND/)
    expect([code, text[caret.indexOf('^')], end]).to.eql([2, '&', ''])
  })
})

describe('help', () => {
  const everyCommand = (command) => [command, ...command.commands.flatMap(everyCommand)]

  it('has examples for every command', () => {
    for (const command of everyCommand(createProgram('0'))) {
      let help = ''
      command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp()
      expect(help, command.name()).to.match(/Examples:\n.*siftcast /)
    }
  })

  it('prints the version without loading the network stack', async () => {
    const { version } = JSON.parse(readFileSync(new URL('../../../package.json', import.meta.url)))
    const { code, stdout, stderr } = await runCli(['--version'], { env: { NODE_DEBUG: 'esm' } })
    expect({ code, stdout }).to.eql({ code: 0, stdout: `${version}\n` })
    // The names of the bundle's files do not tell what is in them.
    const loaded = [...new Set(stderr.match(/(?<=Storing )file:\S+/g))].map((url) => readFileSync(new URL(url))).join()
    expect([loaded.includes('CommanderError'), loaded.includes('@libp2p/')]).to.eql([true, false])
  })
})

describe('SIFTCAST_DISCOVER', () => {
  afterEach(() => delete process.env.SIFTCAST_DISCOVER)

  it('turns discovery on, unless it says no', () => {
    const isOn = (value) => {
      process.env.SIFTCAST_DISCOVER = value
      const program = createProgram('0')
      // In place of the command's action, so that nothing is sent.
      const node = program.commands.find((command) => command.name() === 'node').action(() => undefined)
      program.parse(['node'], { from: 'user' })
      return node.opts().discover === true
    }
    expect(['1', 'true', '', '0', 'false', 'No', 'off'].filter(isOn)).to.eql(['1', 'true'])
  })
})

describe('a terminal on stderr', () => {
  const TERMINAL = `--import=data:text/javascript,process.stderr.isTTY=true`

  it('gets colour, unless NO_COLOR is set', async () => {
    const errorWith = async (env) =>
      (await runCli(['match'], { env: { NODE_OPTIONS: TERMINAL, TERM: 'xterm', ...env } })).stderr
    expect(await errorWith({})).to.include('\x1b[31merror:')
    expect(await errorWith({ NO_COLOR: '1' })).to.match(/^error: [ -~]+\n$/)
  })

  it('says how a schema with minReplicas is understood', async () => {
    const { stdout } = await runCli(['schema', 'check', '-'], { input: 'name: x\nminReplicas: 3' })
    expect(stdout).to.include('replicas    3, and never fewer than 3 (minReplicas)')
  })
})
