import { isUtf8 } from 'node:buffer'
import { InputError, quote, UsageError } from '../base/input-errors.js'

type Decoder = (bytes: Buffer, isLast: boolean) => string

/** Stands for bytes that are not text. No decoder gives a lone surrogate, so only the row that has one is lost. */
const UNDECODABLE = '\ud800'

export function isDecoded(text: string): boolean {
  return text.isWellFormed()
}

export const NOT_DECODED = 'the text is not UTF-8; name its encoding, as in --encoding windows-1251 or shift_jis'

export interface TextOptions {
  readonly name: string
  readonly encoding?: string | undefined
  readonly note: (message: string) => void
}

/** Bytes as text, with no byte-order mark and with `\n` for every kind of line end. */
export async function* decodeText(chunks: AsyncIterable<Buffer>, options: TextOptions): AsyncGenerator<string> {
  let decode: Decoder | undefined
  let endedInReturn = false
  const tidy = (decoded: string): string => {
    const text = endedInReturn && decoded.startsWith('\n') ? decoded.slice(1) : decoded
    if (decoded !== '') endedInReturn = decoded.endsWith('\r')
    return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text
  }
  for await (const bytes of chunks) {
    const isFirst = decode === undefined
    decode ??= chooseDecoder(bytes, options)
    const text = tidy(decode(bytes, false))
    yield isFirst ? text.replace(/^\ufeff+/, '') : text
  }
  yield tidy(decode?.(Buffer.alloc(0), true) ?? '')
}

function chooseDecoder(head: Buffer, options: TextOptions): Decoder {
  const start = head.toString('hex', 0, 4)
  if (/^(fffe0000|0000feff|..000000|000000..)/.test(start)) {
    throw new InputError(`${options.name} is UTF-32 or not text at all; save it as UTF-8`)
  }
  if (start.startsWith('efbbbf')) return utf8Decoder(undefined)
  // With no mark, UTF-16 shows in the zero half of each ASCII character.
  if (/^(fffe|..00..00|0a00)/.test(start)) return namedDecoder('utf-16le')
  if (/^(feff|00..00..|000a)/.test(start)) return namedDecoder('utf-16be')
  if (options.encoding !== undefined) return namedDecoder(options.encoding)
  return utf8Decoder(() =>
    options.note(`${options.name} is not UTF-8: reading it as Windows-1252 (--encoding names another)`),
  )
}

function namedDecoder(encoding: string): Decoder {
  let decoder: TextDecoder
  try {
    decoder = new TextDecoder(encoding)
  } catch {
    throw new UsageError(`unknown encoding ${quote(encoding)}; try utf-8, utf-16le, windows-1252 or shift_jis`)
  }
  if (decoder.encoding === 'utf-8') return utf8Decoder(undefined)
  return (bytes, isLast) => markUndecodable(decoder.decode(bytes, { stream: !isLast }))
}

function markUndecodable(text: string): string {
  return text.replaceAll('\ufffd', UNDECODABLE)
}

/** With `onWindows1252`, it turns to that encoding if the first bytes beyond ASCII look like Western text. */
function utf8Decoder(onWindows1252: (() => void) | undefined): Decoder {
  let carried: Buffer = Buffer.alloc(0)
  let onFallback = onWindows1252
  let fallback: Decoder | undefined
  return (chunk, isLast) => {
    if (fallback !== undefined) return fallback(chunk, isLast)
    const all = carried.length === 0 ? chunk : Buffer.concat([carried, chunk])
    const bytes = isLast ? all : all.subarray(0, endOfLastCharacter(all))
    carried = all.subarray(bytes.length)
    if (isUtf8(bytes)) {
      const text = bytes.toString()
      if (text.length < bytes.length) onFallback = undefined
      return text
    }
    if (onFallback !== undefined && looksWestern(all)) {
      onFallback()
      fallback = namedDecoder('windows-1252')
      return fallback(all, isLast)
    }
    onFallback = undefined
    const lines = bytes.toString('latin1').split(/(?<=[\r\n])/)
    return lines.map((line) => decodeLine(Buffer.from(line, 'latin1'))).join('')
  }
}

function decodeLine(bytes: Buffer): string {
  return isUtf8(bytes) ? bytes.toString() : markUndecodable(bytes.toString())
}

/** Where a character that the next chunk may finish begins, or else the length. */
function endOfLastCharacter(bytes: Buffer): number {
  for (let back = 1; back <= 3; back++) {
    const byte = bytes[bytes.length - back] ?? 0
    if (byte < 0x80) break
    if (byte >= 0xc0) return back < (byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2) ? bytes.length - back : bytes.length
  }
  return bytes.length
}

/** Other scripts have whole words of high bytes, where Western text has an accent here and there. */
const FOREIGN_WORD = /[\x80-\xff]{4}|[\xc0-\xff]{3}/
const RARE_IN_WINDOWS_1252 = /[\x81-\x83\x86-\x89\x8d-\x90\x98\x9d\x9f]/
/** A file with some valid UTF-8 is damaged rather than old. */
const UTF8_CHARACTER = /[\xc2-\xc5][\x80-\xbf]|[\xe2-\xef][\x80-\xbf]{2}/

function looksWestern(bytes: Buffer): boolean {
  const text = bytes.toString('latin1')
  return ![FOREIGN_WORD, RARE_IN_WINDOWS_1252, UTF8_CHARACTER].some((sign) => sign.test(text))
}
