import { readFileSync } from 'node:fs'

/** The most resident memory that a process has had. Only Linux tells. */
export function peakBytesOf(pid) {
  if (process.platform !== 'linux') return undefined
  return 1024 * Number(/^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1])
}
