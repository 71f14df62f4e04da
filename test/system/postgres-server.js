// A PostgreSQL server of the test's own, in a temporary folder, that listens only on a Unix socket there.
import { execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'
import { until } from '../support/testnet.js'

const DEBIAN = '/usr/lib/postgresql'
const folders = [
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN) : []).map((version) => join(DEBIAN, version, 'bin')),
  ...(process.env.PATH ?? '').split(delimiter),
]
const programs = folders.find((folder) =>
  ['initdb', 'postgres', 'psql'].every((name) => existsSync(join(folder, name))),
)

/** PostgreSQL refuses to run as root. */
function owner() {
  if (process.getuid() !== 0) return {}
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'nobody'])))
  return { uid, gid }
}

/** A `describe` whose body gets `sql(text)`, which gives the JSON value of each row that the statements select. */
export function describeWithPostgres(title, body) {
  if (programs === undefined && !process.env.CI)
    return describe.skip(`${title} (skipped: install PostgreSQL)`, () => body())
  return describe(title, () => {
    let folder, server, exited
    // None of the user's PG variables may lead a program elsewhere.
    const optionsOf = () => ({ cwd: folder, env: { PGCLIENTENCODING: 'UTF8' }, maxBuffer: 2 ** 28, ...owner() })
    const run = (name, ...args) => promisify(execFile)(join(programs, name), args, optionsOf())

    async function sql(text) {
      const running = run('psql', '-XqAt', '-v', 'ON_ERROR_STOP=1', '-h', folder, '-U', 'test', 'postgres')
      // If it exits early, its own error says why.
      running.child.stdin.on('error', () => undefined).end(text)
      const { stdout } = await running
      return stdout
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line))
    }

    before(async () => {
      if (programs === undefined) throw new Error('CI may not skip these tests, and PostgreSQL is not installed')
      folder = mkdtempSync(join(tmpdir(), 'siftcast-pg-'))
      const { uid, gid } = owner()
      if (uid !== undefined) chownSync(folder, uid, gid)
      await run('initdb', '--no-sync', '--auth=trust', '-U', 'test', '-E', 'UTF8', '--locale=C.UTF-8', 'data')
      const args = ['-D', 'data', '-k', folder, '-h', '', '-F', '--jit=off']
      server = spawn(join(programs, 'postgres'), args, { ...optionsOf(), stdio: 'ignore' })
      exited = once(server, 'exit')
      await until(() => sql('SELECT 1').catch(() => false), 'PostgreSQL to start', { pollMs: 100 })
    })
    after(async () => {
      server?.kill('SIGINT')
      await exited
      if (folder !== undefined) rmSync(folder, { recursive: true })
    })
    body(sql)
  })
}
