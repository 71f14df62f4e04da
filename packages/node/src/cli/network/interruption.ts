import { constants } from 'node:os'
import { abandonOutput, outputAbandoned } from '../output-options.js'
import { printStatus } from '../status-lines.js'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
/** `npx` and `timeout` pass on a signal that the whole process group has had, so one Ctrl-C can arrive twice. */
const ECHO_MS = 100
/** After this, the command says why it is still there, and waits no more for whoever reads its output. */
const SLOW_STOP_MS = 1000
/** A libp2p node that has listened leaves a timer behind, which would hold the process for another second. */
const EXIT_MS = 20

/** The reason of the abort signal that Ctrl-C, SIGTERM or a closed terminal fires. */
export class Interruption extends Error {
  override readonly name = 'Interruption'
  readonly atMs = performance.now()
  /** What a shell reports for a process that this signal killed. */
  readonly exitCode: number

  constructor(signal: (typeof SIGNALS)[number]) {
    super(`interrupted by ${signal}`)
    this.exitCode = 128 + constants.signals[signal]
  }
}

export interface InterruptionOptions {
  /** The command has no end of its own, so being stopped is no failure. */
  readonly runsUntilStopped?: boolean
}

/** Runs all of a command with a signal that the first of `SIGNALS` aborts. A second one exits at once. */
export async function interruptible(
  work: (signal: AbortSignal) => Promise<void>,
  { runsUntilStopped = false }: InterruptionOptions = {},
): Promise<void> {
  const stop = new AbortController()
  let first: Interruption | undefined
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      const interruption = new Interruption(signal)
      if (first !== undefined && interruption.atMs - first.atMs > ECHO_MS) process.exit(interruption.exitCode)
      if (first !== undefined) return
      first = interruption
      setTimeout(() => {
        printStatus('stopping; press Ctrl-C again to quit at once')
        abandonOutput(interruption)
      }, SLOW_STOP_MS).unref()
      stop.abort(interruption)
    })
  }
  if (process.platform !== 'win32') process.once('SIGHUP', () => process.once('exit', dieOfHangUp))
  try {
    await work(stop.signal)
  } catch (error) {
    if (!(error instanceof Interruption)) throw error
    if (!runsUntilStopped) process.exitCode = error.exitCode
  } finally {
    setTimeout(exitOnceWritten, EXIT_MS).unref()
  }
}

/** In an ordinary exit, Node.js restores the terminal's settings, and aborts if the terminal has gone. */
function dieOfHangUp(): void {
  process.removeAllListeners('SIGHUP')
  process.kill(process.pid, 'SIGHUP')
}

function exitOnceWritten(): void {
  const exit = (): never => process.exit()
  if (outputAbandoned.aborted) exit()
  outputAbandoned.addEventListener('abort', exit)
  process.stderr.write('', exit)
}
