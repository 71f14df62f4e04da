import type { Collected } from '../dashboard/spools.js'
import { ask, Fault, wait } from './requests.js'

const FIRST_POLL_MS = 30
const POLL_MS = 250
/** An answer that is given up on is lost, so this outlasts a short freeze. */
const ANSWER_TIMEOUT_MS = 15_000

export interface Spooling {
  domain: string
  route: 'events' | 'history' | 'view'
  parameters: Record<string, string>
  lastId?: string | undefined
  signal: AbortSignal
}

/** Has the peer read for the page, and collects the text as whole messages or lines. Nothing comes after an abort. */
export async function* spooled(spooling: Spooling): AsyncGenerator<{ parts: string[]; isUnknown: boolean }> {
  const { domain, route, parameters, lastId, signal } = spooling
  const asking = { method: 'POST', timeoutMs: ANSWER_TIMEOUT_MS }
  // A URL has no way to spell these as a folder.
  if (/^\.{0,2}$/.test(domain)) throw new Fault({ code: 'ERR_SCHEMA', message: 'give the name of a domain' })
  const path = `domains/${encodeURIComponent(domain.toWellFormed())}/${route}?${new URLSearchParams(parameters).toString()}`
  const { id } = await ask<{ id: string }>(path, { ...asking, headers: lastId ? { 'Last-Event-ID': lastId } : {} })
  // One that this does not reach expires by itself.
  const close = (): void => void ask(`spools/${id}`, { ...asking, method: 'DELETE', keepalive: true }).catch(() => null)
  addEventListener('pagehide', close)
  try {
    let unfinished = ''
    for (let delayMs = FIRST_POLL_MS; ; delayMs = Math.min(2 * delayMs, POLL_MS)) {
      const { text, wasFull, isLast, failure, isUnknown } = await ask<Collected>(`spools/${id}`, asking)
      signal.throwIfAborted()
      const parts = (unfinished + text).split(route === 'history' ? '\n' : '\n\n')
      unfinished = parts.pop() ?? ''
      yield { parts, isUnknown }
      if (failure !== undefined) throw new Fault(failure)
      if (isLast) return
      if (!wasFull) await wait(delayMs)
    }
  } finally {
    removeEventListener('pagehide', close)
    close()
  }
}
