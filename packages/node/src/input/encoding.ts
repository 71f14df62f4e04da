// Guesses the encoding of a file that does not name it. chardet and jschardet misjudge short Windows-1252 files.
import { InputError } from '../base/input-errors.js'

/** The encoding that the first bytes show: by a byte-order mark, or by the zero half of ASCII in UTF-16. */
export function unicodeEncodingOf(head: Buffer, name: string): string | undefined {
  const start = head.toString('hex', 0, 4)
  if (/^(fffe0000|0000feff|..000000|000000..)/.test(start)) {
    throw new InputError(`${name} is UTF-32 or not text at all; save it as UTF-8`)
  }
  if (start.startsWith('efbbbf')) return 'utf-8'
  if (/^(fffe|..00..00|0a00)/.test(start)) return 'utf-16le'
  return /^(feff|00..00..|000a)/.test(start) ? 'utf-16be' : undefined
}

/** Other scripts have whole words of high bytes, where Western text has an accent here and there. */
const FOREIGN_WORD = /[\x80-\xff]{4}|[\xc0-\xff]{3}/
const RARE_IN_WINDOWS_1252 = /[\x81-\x83\x86-\x89\x8d-\x90\x98\x9d\x9f]/
/** A file with some valid UTF-8 in it is damaged UTF-8, and not Windows-1252. */
const UTF8_CHARACTER = /[\xc2-\xc5][\x80-\xbf]|[\xe2-\xef][\x80-\xbf]{2}/

export function looksWestern(bytes: Buffer): boolean {
  const text = bytes.toString('latin1')
  return ![FOREIGN_WORD, RARE_IN_WINDOWS_1252, UTF8_CHARACTER].some((sign) => sign.test(text))
}
