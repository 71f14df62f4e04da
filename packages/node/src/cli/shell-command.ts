import { formatBytes, LIMITS } from '@siftcast/schema'
import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { InputError } from '../base/input-errors.js'

/** Each command leads a process group, so that it can be ended whole, and a Ctrl-C lets it finish. */
const HAS_GROUPS = process.platform !== 'win32'
const running = new Set<ChildProcess>()
const endAll = (): void => running.forEach(end)

/** Runs a command with `input` on its stdin, and gives what it prints into a `pipe`. It fails unless the command exits 0. */
export async function runShellCommand(
  command: string,
  input: string,
  stdout: 'pipe' | 'inherit',
  signal: AbortSignal,
): Promise<string> {
  const child = spawn(command, { shell: true, detached: HAS_GROUPS, stdio: ['pipe', stdout, 'inherit'] })
  if (running.add(child).size === 1) process.on('exit', endAll)
  const stop = (): void => end(child)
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
    if (code !== 0)
      throw new InputError(`the command ${killedBy ? `was ended by ${killedBy}` : `exited with ${String(code)}`}`)
    return new TextDecoder().decode(Buffer.concat(chunks))
  } finally {
    signal.removeEventListener('abort', stop)
    if (running.delete(child) && running.size === 0) process.off('exit', endAll)
  }
}

function end(child: ChildProcess): void {
  child.stdout?.destroy()
  try {
    if (HAS_GROUPS && child.pid !== undefined) process.kill(-child.pid)
    else child.kill()
  } catch {
    // It has ended by itself.
  }
}
