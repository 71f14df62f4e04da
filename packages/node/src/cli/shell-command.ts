import { formatBytes, LIMITS } from '@siftcast/schema'
import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { fstatSync } from 'node:fs'
import { constants } from 'node:os'
import { InputError } from '../base/input-errors.js'
import { OutputError } from './failure.js'

/** Each command leads a process group, so that it can be ended whole, and a Ctrl-C lets it finish. */
const HAS_GROUPS = process.platform !== 'win32'
/** A command that has been told to end is killed after this long. */
const GRACE_MS = 2000
const running = new Set<ChildProcess>()
const endAll = (): void => running.forEach((child) => end(child, 'SIGTERM'))

/** Runs a command with `input` on its stdin, and gives what it prints into a `pipe`. It fails unless the command exits 0. */
export async function runShellCommand(
  command: string,
  input: string,
  stdout: 'pipe' | 'inherit',
  signal: AbortSignal,
): Promise<string> {
  const child = spawn(command, { shell: true, detached: HAS_GROUPS, stdio: ['pipe', stdout, 'inherit'] })
  if (running.add(child).size === 1) process.on('exit', endAll)
  let killer: NodeJS.Timeout | undefined
  const stop = (): void => {
    end(child, 'SIGTERM')
    killer ??= setTimeout(() => end(child, 'SIGKILL'), GRACE_MS)
  }
  signal.addEventListener('abort', stop)
  const chunks: Buffer[] = []
  let bytes = 0
  child.stdout?.on('data', (chunk: Buffer) =>
    (bytes += chunk.length) > LIMITS.eventBytes ? stop() : chunks.push(chunk),
  )
  // A command need not read its input.
  child.stdin?.on('error', () => undefined).end(input)
  try {
    const [code, killedBy] = (await once(child, 'close')) as [number | null, string | null]
    signal.throwIfAborted()
    if (bytes > LIMITS.eventBytes)
      throw new InputError(`the command printed over the limit of ${formatBytes(LIMITS.eventBytes)} (eventBytes)`)
    if (stdout === 'inherit' && metBrokenPipe(code, killedBy))
      throw new OutputError('the command was ended by SIGPIPE, as when nothing reads its output any more')
    if (code !== 0)
      throw new InputError(`the command ${killedBy ? `was ended by ${killedBy}` : `exited with ${String(code)}`}`)
    return new TextDecoder().decode(Buffer.concat(chunks))
  } finally {
    clearTimeout(killer)
    signal.removeEventListener('abort', stop)
    if (running.delete(child) && running.size === 0) process.off('exit', endAll)
  }
}

/** A shell reports the signal that ended its child as 128 more. */
function metBrokenPipe(code: number | null, killedBy: string | null): boolean {
  return (killedBy === 'SIGPIPE' || code === 128 + constants.signals.SIGPIPE) && fstatSync(process.stdout.fd).isFIFO()
}

function end(child: ChildProcess, signal: NodeJS.Signals): void {
  child.stdout?.destroy()
  try {
    if (HAS_GROUPS && child.pid !== undefined) process.kill(-child.pid, signal)
    else child.kill(signal)
  } catch {
    // It has ended by itself.
  }
}
