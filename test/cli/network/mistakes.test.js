import { expect } from 'chai'
import { runCli, stopAllClis } from '../../support/cli.js'
import { occupyPort } from './processes.js'

const QUAKES = ['--schema', 'examples/quakes.yaml']

describe('mistakes in network commands', () => {
  let silent
  before(async () => {
    silent = await occupyPort()
  })
  after(async () => {
    await stopAllClis()
    silent.server.close()
  })

  /** Runs the commands at once. Their bootstrap peer never answers, so a late check would exit 3. */
  async function expectOneLineEach(mistakes) {
    const env = { SIFTCAST_BOOTSTRAP: silent.address, SIFTCAST_CONNECT_TIMEOUT: '300ms' }
    const runs = await Promise.all(mistakes.map(([args]) => runCli(args, { env, input: 'name: x\nindices: [[a]]' })))
    for (const [at, [args, code, cause]] of mistakes.entries()) {
      const withoutCaret = runs[at].stderr.replace(/^ {2}.*\n +\^+\n/m, '')
      expect(withoutCaret, args.join(' '))
        .to.match(/^error: .+\n$/)
        .and.match(cause)
      expect(runs[at], args.join(' ')).to.include({ code, stdout: '' })
    }
  }

  it('are found before the network is needed', () =>
    expectOneLineEach([
      [['sub', 'quakes', 'mag >> 4'], 2, /filter/],
      [['sub', 'quakes', '--since', 'yesterday'], 2, /since takes an age/],
      [['sub', 'x', '--schema', '-'], 2, /line 2.*"a"/],
      [['pub', 'quake', 'id=x', ...QUAKES], 2, /the schema of "quakes", not of "quake"/],
      [['pub', 'quakes', 'id=x', 'mag=11', ...QUAKES], 1, /mag.*10/],
      [['pub', 'quakes', '{"mag":'], 1, /JSON/],
      [['pub', 'quakes', '--file', 'none.csv'], 2, /no such file/],
      [['sub', 'quakes', '--peer-limit', 'maxHistoryByte=1'], 2, /did you mean maxHistoryBytes/],
    ]))

  it('include a filter or an event in the place of the domain', async () => {
    const flags = ['--bootstrap', silent.address, '--connect-timeout', '1ms']
    const runs = await Promise.all([runCli(['sub', 'mag > 4', ...flags]), runCli(['pub', 'a=1', 'b=2', ...flags])])
    for (const { stderr } of runs) expect(stderr).to.match(/^warning: ".*" is taken as the domain/)
  })

  it('tell a bad address from a busy port and from no network', () =>
    expectOneLineEach([
      [['sub', 'quakes', '--bootstrap', '127.0.0.1'], 2, /bad bootstrap address "127.0.0.1": write host:port/],
      [['node', '--listen', silent.address], 3, /the port is in use/],
      [['pub', 'quakes', 'mag=1'], 3, /no network after 300ms: .*127\.0\.0\.1/],
    ]))
})
