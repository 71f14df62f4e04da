import type { Failure } from '../failure.js'

type Code = Failure['code'] | 'SILENT' | 'UNREACHABLE' | 'FOREIGN'

/** Why a request failed: the peer's own word, or what the page can tell without one. */
export class Fault extends Error {
  readonly code: Code
  readonly caret: string | undefined

  constructor({ code, message, caret }: { code: Code; message: string; caret?: string }) {
    super(message)
    this.code = code
    this.caret = caret
  }
}

export const faultOf = (error: unknown): Fault =>
  error instanceof Fault ? error : new Fault({ code: 'ERR_INTERNAL', message: String(error) })

interface Asking {
  method?: string
  headers?: Record<string, string>
  timeoutMs: number
  keepalive?: boolean
}

/** Rejects only with a `Fault`. */
export async function ask<Answer>(route: string, { timeoutMs, headers, ...init }: Asking): Promise<Answer> {
  // The page's own URL may hold a password, which `fetch` refuses.
  const url = new URL(`dashboard/${route}`, location.origin + location.pathname)
  const signal = AbortSignal.timeout(timeoutMs)
  let response: Response
  let text: string
  try {
    response = await fetch(url, { ...init, headers: { ...headers, 'Siftcast-Page': '1' }, signal })
    text = await response.text()
  } catch {
    throw signal.aborted
      ? new Fault({ code: 'SILENT', message: 'The peer is frozen or overloaded, or the network to it is down.' })
      : new Fault({ code: 'UNREACHABLE', message: 'The peer has stopped, or its address cannot be reached.' })
  }
  const body = jsonIn(text)
  if (response.ok && body !== undefined) return body as Answer
  const message = `A proxy or another program answers in the peer's place, with status ${response.status}.`
  throw new Fault(body?.error?.code === undefined ? { code: 'FOREIGN', message } : body.error)
}

function jsonIn(text: string): { error?: Failure } | undefined {
  try {
    return (JSON.parse(text) as object | null) ?? undefined
  } catch {
    return undefined
  }
}

export const wait = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms))
