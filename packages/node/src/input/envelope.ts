import { InputError, messageOf, quote } from '../base/input-errors.js'
import { membersOf } from './json-text.js'

const SHAPE = '--meta takes lines such as {"data":{"a":1},"payload":null}, which fetch --meta writes'

/** The event in a line that `--meta` wrote, with its JSON as it stands there. The other members are ignored. */
export function openEnvelope(envelope: string): { json: string; payload?: Uint8Array } {
  try {
    JSON.parse(envelope)
  } catch (error) {
    throw new InputError(`this is not valid JSON (${messageOf(error)}); ${SHAPE}`)
  }
  const members = new Map(envelope.startsWith('{') ? membersOf(envelope) : [])
  const json = members.get('data')
  if (!json?.startsWith('{')) throw new InputError(`there is no object named "data"; ${SHAPE}`)
  const base64: unknown = JSON.parse(members.get('payload') ?? 'null')
  if (base64 === null) return { json }
  const payload = Buffer.from(typeof base64 === 'string' ? base64 : '', 'base64')
  // Node.js skips over whatever is not base64.
  if (payload.toString('base64') === base64) return { json, payload }
  throw new InputError(`"payload" must be null or padded base64, but is ${quote(base64)}`)
}
