// The last full result of each benchmark, so that one can be run again without the others.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { availableParallelism, cpus, totalmem, type } from 'node:os'
import { format } from 'prettier'
import { findServer } from '../real/servers.js'

const FILE = new URL('../results.json', import.meta.url)

export const loadResults = () => (existsSync(FILE) ? JSON.parse(readFileSync(FILE, 'utf8')) : {})

// Benchmarks that end together take turns, or one would write over the other's result.
let lastSave = Promise.resolve()
export const saveResult = (name, result) => (lastSave = lastSave.then(() => save(name, result)))

async function save(name, result) {
  const entry = { day: new Date().toISOString().slice(0, 10), machine: describeMachine(), result }
  const shorten = (_, value) => (typeof value === 'number' && value % 1 !== 0 ? Number(value.toPrecision(5)) : value)
  const text = JSON.stringify({ ...loadResults(), [name]: entry }, shorten)
  writeFileSync(FILE, await format(text, { parser: 'json', printWidth: 120 }))
}

function describeMachine() {
  const hardware = `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`
  const servers = [versionOf('nats-server', '-v'), versionOf('mosquitto', '-h')]
  return [hardware, type(), `Node.js ${process.versions.node}`, ...servers].join(', ')
}

function versionOf(server, flag) {
  const path = findServer(server)
  if (path === undefined) return `no ${server}`
  return `${server} ${/\d+\.\d+\.\d+/.exec(spawnSync(path, [flag], { encoding: 'utf8' }).stdout)?.[0]}`
}
