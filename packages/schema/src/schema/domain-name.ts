import { describeValue, printable } from '../base/display.js'
import { SchemaError } from '../base/errors.js'
import { LIMITS } from '../base/limits.js'
import { fitsBytes } from '../base/utf8.js'

/** Only the shape of one: base58, and long enough to hold a key or its hash. */
export function looksLikePeerId(text: string): boolean {
  return /^[1-9A-HJ-NP-Za-km-z]{32,128}$/.test(text)
}

/** Checks `NAME` or `NAME@PEER_ID`, and returns the owner that the second form names. Throws a `SchemaError`. */
export function checkDomainName(name: string): { owner: string | undefined } {
  const refusal = (rule: string): SchemaError => new SchemaError(`bad domain name ${describeValue(name)}: ${rule}`)
  if (typeof name !== 'string') throw refusal('it must be text, such as "quakes"')
  if (!fitsBytes(name, LIMITS.domainNameBytes)) {
    throw refusal(`it is over the limit of ${LIMITS.domainNameBytes} bytes (domainNameBytes)`)
  }
  const [label = '', owner, ...excess] = name.split('@')
  if (label === '') throw refusal('it needs a name, such as "quakes"')
  if (label !== label.trim() || printable(name) !== name) {
    throw refusal('remove its control characters, and the spaces around it')
  }
  if (excess.length > 0 || (owner !== undefined && !looksLikePeerId(owner))) {
    throw refusal("@ must be followed by the owner's peer id (12D3KooW…), which siftcast keygen identity prints")
  }
  return { owner }
}
