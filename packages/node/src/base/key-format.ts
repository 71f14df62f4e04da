import { bytesToHex, hexToBytes, randomBytes } from '@noble/hashes/utils.js'
import { KeyFileError } from '../api/errors.js'
import type { KeyKind } from '../api/domain.js'

const SECRET_BYTES = 32

/** Every key file has the layout of libp2p's swarm key, under a first line that says its kind. */
const HEADERS: Record<KeyKind, string> = {
  identity: '/key/siftcast/identity/1.0.0/',
  network: '/key/swarm/psk/1.0.0/',
  payload: '/key/siftcast/payload/1.0.0/',
}
export const KEY_KINDS = Object.keys(HEADERS)
const ENCODING = '/base16/'

export function newSecret(): Uint8Array {
  return randomBytes(SECRET_BYTES)
}

export function encodeKey(kind: KeyKind, secret: Uint8Array): Uint8Array {
  return new TextEncoder().encode(`${HEADERS[kind]}\n${ENCODING}\n${bytesToHex(secret)}\n`)
}

/** The secret in a key file. `name` stands for the file in errors, which never quote what it holds. */
export function decodeKey(kind: KeyKind, file: Uint8Array, name: string): Uint8Array {
  // Windows PowerShell's `>` writes UTF-16.
  const text = new TextDecoder(file[0] === 0xff ? 'utf-16le' : 'utf-8').decode(file)
  const [header, encoding, digits = '', ...rest] = text.trim().split(/\s+/)
  const found = Object.entries(HEADERS).find(([, known]) => known === header)?.[0]
  const remedy = `make one with: siftcast keygen ${kind} FILE`
  if (found === undefined) throw new KeyFileError(`${name} is not a key file; ${remedy}`)
  if (found !== kind) throw new KeyFileError(`${name} holds a key of kind "${found}", not "${kind}"; ${remedy}`)
  if (encoding !== ENCODING || !/^[0-9a-f]{64}$/i.test(digits) || rest.length > 0) {
    throw new KeyFileError(`${name} is damaged; restore it from a copy`)
  }
  return hexToBytes(digits)
}
