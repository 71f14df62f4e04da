// Lets `npm start` and `npm test` work on a fresh clone: installs what is missing or stale, then builds.
import { spawnSync } from 'node:child_process'
import { statSync } from 'node:fs'

const root = new URL('..', import.meta.url)
const modifiedMs = (path) => statSync(new URL(path, root), { throwIfNoEntry: false })?.mtimeMs ?? 0

function run(command) {
  // Their output is status, so it stays off stdout.
  const { status } = spawnSync(command, { cwd: root, shell: true, stdio: ['ignore', 2, 2] })
  if (status !== 0) process.exit(status ?? 1)
}

const installed = modifiedMs('node_modules/.package-lock.json') >= modifiedMs('package-lock.json')
run(installed ? 'npm run --silent build' : 'npm ci --include=dev')
