import { spawn } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { fileURLToPath } from 'node:url'

export const ROOT = fileURLToPath(new URL('../../', import.meta.url))
export const BIN = fileURLToPath(new URL('../../bin/siftcast.js', import.meta.url))

const running = new Set()

/** The tests' environment without the settings of whoever runs them. */
export function cleanEnvironment(extra = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(SIFTCAST_|NO_COLOR$|FORCE_COLOR$)/.test(name))
  return { ...Object.fromEntries(inherited), ...extra }
}

/** One run of the command line. `stdout` and `stderr` hold what it has printed so far. */
class CliProcess {
  stdout = ''
  stderr = ''
  #changes = new EventEmitter().setMaxListeners(0)
  #hasEnded = false

  constructor(args, { bin = BIN, env, cwd = ROOT, input, launcher = [] } = {}) {
    const [command, ...rest] = [...launcher, process.execPath, bin, ...args]
    this.child = spawn(command, rest, { cwd, env: cleanEnvironment(env) })
    running.add(this)
    for (const stream of ['stdout', 'stderr']) {
      this.child[stream].setEncoding('utf8').on('data', (text) => {
        this[stream] += text
        this.#changes.emit('change')
      })
    }
    // A command may end without reading its input.
    this.child.stdin.on('error', () => undefined)
    if (input !== undefined) this.child.stdin.end(input)
    /** Resolves with `{ code, signal, stdout, stderr }`. */
    this.exited = once(this.child, 'close').then(([code, signal]) => {
      running.delete(this)
      this.#hasEnded = true
      this.#changes.emit('change')
      return { code, signal, stdout: this.stdout, stderr: this.stderr }
    })
  }

  /** The complete lines of 'stdout' or 'stderr' so far. */
  lines(stream) {
    return this[stream].split('\n').slice(0, -1)
  }

  /** Resolves with the first truthy result of `condition`, which is tried after all output. */
  async waitUntil(condition, what = String(condition)) {
    for (;;) {
      const result = condition()
      if (result) return result
      if (this.#hasEnded) throw new Error(`the command ended before ${what}; its stderr:\n${this.stderr}`)
      await once(this.#changes, 'change')
    }
  }

  /** Resolves with the first line of 'stdout' or 'stderr' that matches, past or future. */
  waitForLine(stream, pattern) {
    return this.waitUntil(() => this.lines(stream).find((line) => pattern.test(line)), `printing ${pattern}`)
  }

  stop(signal = 'SIGKILL') {
    this.child.kill(signal)
    return this.exited
  }
}

/** Starts the command line. Its stdin stays open unless `input` is given. Other options: `env`, `cwd`, `launcher`. */
export function startCli(args, options) {
  return new CliProcess(args, options)
}

/** Runs the command line to its end. */
export function runCli(args, options) {
  return startCli(args, { input: '', ...options }).exited
}

/** Kills whatever was started here and still runs: for `afterEach`. */
export async function stopAllClis() {
  await Promise.all([...running].map((cli) => cli.stop()))
}

process.on('exit', () => {
  for (const cli of running) cli.child.kill('SIGKILL')
})
