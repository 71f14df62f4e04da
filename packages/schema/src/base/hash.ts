import { utf8 } from './utf8.js'

const FNV_OFFSET = 0x811c9dc5
const FNV_PRIME = 0x01000193

/**
 * 32-bit FNV-1a of the text's UTF-8 bytes, then MurmurHash3's finaliser, since FNV's low bits alone spread badly.
 * It spreads values over cells and protects nothing. It is wire format.
 */
export function hashText(text: string): number {
  let hash = FNV_OFFSET
  let at = 0
  for (; at < text.length && text.charCodeAt(at) < 0x80; at++) hash = Math.imul(hash ^ text.charCodeAt(at), FNV_PRIME)
  if (at < text.length) for (const byte of utf8(text.slice(at))) hash = Math.imul(hash ^ byte, FNV_PRIME)
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b)
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35)
  return (hash ^ (hash >>> 16)) >>> 0
}
