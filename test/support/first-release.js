// The first release, built from this repository's history: the rival in benchmarks, and the older half of test/system.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { ROOT } from './cli.js'

const COMMIT = '7620854b85b38050e9428e5ba8e70bfdb80b98d7'
/** Not under node_modules, where its own build fails. */
const FOLDER = join(ROOT, '.cache', `siftcast-${COMMIT.slice(0, 7)}`)

function run(command, cwd, remedy) {
  const { status, error, stdout, stderr } = spawnSync(command, { cwd, shell: true, encoding: 'utf8' })
  if (status === 0) return
  throw new Error(
    `cannot build the first release: ${remedy}\n$ ${command}\n${error?.message ?? (stdout + stderr).trim()}`,
  )
}

function build(folder) {
  run(
    `git archive --output "${join(folder, 'source.tar')}" ${COMMIT}`,
    ROOT,
    `it needs git, and commit ${COMMIT.slice(0, 7)} in the history; use a full clone, or run git fetch --unshallow`,
  )
  run('tar -xf source.tar', folder, 'its source did not unpack; check that tar is installed and the disk has room')
  // Its `prepare` script compiles it.
  run(
    'npm ci --include=dev --ignore-scripts=false --no-audit --loglevel=error',
    folder,
    'its install failed; see what npm says',
  )
}

/** The folder of the built release. The first call takes a minute or so. */
export function firstReleaseFolder() {
  if (existsSync(FOLDER)) return FOLDER
  console.error('building the first release…')
  mkdirSync(dirname(FOLDER), { recursive: true })
  // Built aside, so that a build that is cut short is never taken for a whole one.
  const draft = mkdtempSync(`${FOLDER}-`)
  try {
    build(draft)
    if (!existsSync(FOLDER)) renameSync(draft, FOLDER)
  } finally {
    rmSync(draft, { recursive: true, force: true })
  }
  return FOLDER
}
