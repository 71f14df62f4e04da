import { isAscii, isUtf8 } from 'node:buffer'
import { quote, UsageError } from '../base/input-errors.js'
import { looksWestern, unicodeEncodingOf } from './encoding.js'

/** Marks bytes that did not decode, so that their row can be refused. Decoded text never has a lone surrogate. */
const UNDECODABLE = '\ud800'

export function isDecoded(text: string): boolean {
  return text.isWellFormed()
}

export const NOT_DECODED = 'the text is not UTF-8; name its encoding, as in --encoding windows-1251 or shift_jis'
const READ_AS_WINDOWS_1252 = 'is not UTF-8: reading it as Windows-1252 (--encoding names another)'
const CUT_CHARACTER = /([\xc0-\xff]|[\xe0-\xff][\x80-\xbf]|[\xf0-\xff][\x80-\xbf]{2})$/
const AFTER_LINE_END = /(?<=[\r\n])/

export interface TextOptions {
  readonly name: string
  readonly encoding?: string | undefined
  readonly note?: (message: string) => void
}

/** Bytes as text, with no byte-order mark and with `\n` for every kind of line end. */
export async function* decodeText(chunks: AsyncIterable<Buffer>, options: TextOptions): AsyncGenerator<string> {
  let encoding: string | undefined
  let decoder: TextDecoder | undefined
  let endedInReturn = false
  for await (const { bytes, withTail } of wholeCharacters(chunks)) {
    const isFirst = decoder === undefined
    if (isFirst) encoding = unicodeEncodingOf(withTail, options.name) ?? options.encoding
    if (encoding === undefined && !isAscii(bytes)) {
      encoding = !isUtf8(bytes) && looksWestern(withTail) ? 'windows-1252' : 'utf-8'
      decoder = undefined
      if (encoding !== 'utf-8') options.note?.(`${options.name} ${READ_AS_WINDOWS_1252}`)
    }
    decoder ??= await decoderFor(encoding ?? 'utf-8')
    const decoded = decode(decoder, bytes)
    const text = endedInReturn && decoded.startsWith('\n') ? decoded.slice(1) : decoded
    if (decoded !== '') endedInReturn = decoded.endsWith('\r')
    yield (isFirst ? text.replace(/^\ufeff+/, '') : text).replace(/\r\n?/g, '\n')
  }
  if (decoder?.decode()) yield UNDECODABLE
}

async function decoderFor(encoding: string): Promise<TextDecoder> {
  // The full build has the East Asian tables, which are slow to load.
  const { TextDecoder } = await (/^(utf|windows-125)/.test(encoding)
    ? import('@exodus/bytes/encoding-lite.js')
    : import('@exodus/bytes/encoding.js'))
  try {
    return new TextDecoder(encoding, { ignoreBOM: true })
  } catch {
    throw new UsageError(`unknown encoding ${quote(encoding)}; try utf-8, utf-16le, windows-1252 or shift_jis`)
  }
}

function decode(decoder: TextDecoder, bytes: Buffer): string {
  const isUtf8Text = decoder.encoding === 'utf-8'
  const text = decoder.decode(bytes, { stream: !isUtf8Text })
  if (!text.includes('\ufffd')) return text
  // A U+FFFD that a line of valid UTF-8 spells out is data, and not a sign of damage.
  const isValid = (line = ''): boolean => isUtf8Text && isUtf8(Buffer.from(line, 'latin1'))
  const written = bytes.toString('latin1').split(AFTER_LINE_END)
  const lines = text.split(AFTER_LINE_END)
  return lines.map((line, at) => (isValid(written[at]) ? line : line.replaceAll('\ufffd', UNDECODABLE))).join('')
}

/** Moves a UTF-8 character that is cut short to the next chunk, so that each chunk is valid or not by itself. */
async function* wholeCharacters(chunks: AsyncIterable<Buffer>): AsyncGenerator<{ bytes: Buffer; withTail: Buffer }> {
  let tail: Buffer = Buffer.alloc(0)
  for await (const chunk of chunks) {
    const withTail = tail.length === 0 ? chunk : Buffer.concat([tail, chunk])
    const end = withTail.length - (CUT_CHARACTER.exec(withTail.subarray(-3).toString('latin1'))?.[0].length ?? 0)
    tail = withTail.subarray(end)
    yield { bytes: withTail.subarray(0, end), withTail }
  }
  if (tail.length > 0) yield { bytes: tail, withTail: tail }
}
