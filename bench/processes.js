// The processes and folders that benchmarks make. None outlives the run.
import { spawn } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const KILL_AFTER_MS = 15_000
const running = new Set()
const folders = []

process.on('exit', () => {
  for (const child of running) child.kill('SIGKILL')
  for (const folder of folders) removeFolder(folder)
})
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130))

export function removeFolder(folder) {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
}

export function temporaryFolder() {
  folders.push(mkdtempSync(join(tmpdir(), 'siftcast-bench-')))
  return folders.at(-1)
}

/** Gives `{ child, exited, stop }`. `exited` resolves with the exit code. */
export function start(command, args, options) {
  const child = spawn(command, args, options)
  running.add(child)
  const exited = new Promise((resolve) => child.once('exit', resolve)).finally(() => running.delete(child))
  const stop = async () => {
    child.kill('SIGTERM')
    const timer = setTimeout(() => child.kill('SIGKILL'), KILL_AFTER_MS)
    await exited
    clearTimeout(timer)
  }
  return { child, exited, stop }
}

/** Ends whatever a benchmark that failed has left running. */
export function killAll() {
  for (const child of running) child.kill('SIGKILL')
}

/**
 * Runs a module in a process of its own, where `call(name, ...args)` calls one of its exports. `launcher` is that of a
 * machine in test/support/namespaces.js.
 */
export function host(moduleUrl, nodeFlags = [], launcher = []) {
  const hosted = fileURLToPath(new URL('hosted.js', import.meta.url))
  const [command, ...args] = [...launcher, process.execPath, ...nodeFlags, hosted, String(moduleUrl)]
  const { child, exited } = start(command, args, {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    serialization: 'advanced',
  })
  const calls = new Map()
  let lastId = 0
  child.on('message', ({ id, result, error }) => {
    if (error === undefined) calls.get(id).resolve(result)
    else calls.get(id).reject(new Error(error))
    calls.delete(id)
  })
  exited.then((code) => {
    for (const { reject } of calls.values()) reject(new Error(`a process ended early, with code ${code}`))
  })
  return {
    call: (name, ...args) =>
      new Promise((resolve, reject) => {
        calls.set(++lastId, { resolve, reject })
        child.send({ id: lastId, name, args }, (error) => error && reject(error))
      }),
    stop() {
      if (child.connected) child.disconnect()
      return exited
    },
    signal: (name) => child.kill(name),
    kill() {
      child.kill('SIGKILL')
      return exited
    },
  }
}
