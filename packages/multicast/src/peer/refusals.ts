import type { Effect, Failure } from '../runtime/effects.js'
import type { Input } from '../runtime/inputs.js'

export const STOPPED: Failure = { kind: 'stopped', message: 'the peer has stopped' }

/** The answer to a call that comes too late. Undefined for any other input. */
export function refusalOf(input: Input): Effect | undefined {
  const failure = STOPPED
  switch (input.type) {
    case 'open':
      return { type: 'opened', call: input.call, failure }
    case 'info':
      return { type: 'informed', call: input.call, failure }
    case 'publish':
    case 'storePiece':
      return { type: 'published', call: input.call, subscribers: false, failure }
    case 'subscribe':
      return { type: 'ended', subscription: input.subscription, failure }
    case 'request':
      return { type: 'replied', call: input.call, failure }
    case 'serve':
      return { type: 'serverEnded', server: input.server, failure }
    case 'consume':
      return { type: 'left', member: input.member, failure }
    case 'askGroups':
      return { type: 'groups', call: input.call, failure }
    case 'attach':
      return { type: 'attaching', call: input.call, failure }
    case 'readPiece':
      return { type: 'piece', call: input.call, failure }
    default:
      return undefined
  }
}
