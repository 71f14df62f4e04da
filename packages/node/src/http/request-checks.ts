import { quote } from '../base/input-errors.js'
import type { Exchange } from './exchange.js'
import { HttpError } from './failure.js'

export function allow({ request, response }: Exchange, ...methods: string[]): void {
  if (methods.includes(request.method ?? '')) return
  response.setHeader('Allow', methods.join(', '))
  throw new HttpError('ERR_METHOD', `this route does not take ${request.method ?? ''}; use ${methods.join(' or ')}`)
}

export function decodeName(encoded: string): string {
  try {
    return decodeURIComponent(encoded)
  } catch {
    throw new HttpError('ERR_USAGE', `the domain ${quote(encoded)} is not percent-encoded UTF-8; write % as %25`)
  }
}
