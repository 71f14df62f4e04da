import { createReadStream, fstatSync, open } from 'node:fs'
import { Socket } from 'node:net'
import { pipeline, type Readable } from 'node:stream'
import { promisify } from 'node:util'
import { createGunzip } from 'node:zlib'
import { codeOf, InputError, messageOf, unreadableFile } from '../base/input-errors.js'

export interface ByteSource {
  /** The file's path or `stdin`, for messages. */
  readonly name: string
  /** Whether the next bytes may be long in coming, as from a pipe or a keyboard. */
  readonly isLive: boolean
  readonly stream: Readable
}

export async function openBytes(file: string | undefined, stdin: () => Readable): Promise<ByteSource> {
  if (file === undefined || file === '-') return { name: 'stdin', isLive: true, stream: stdin() }
  try {
    const fd = await promisify(open)(file, 'r')
    const stats = fstatSync(fd)
    // A file's read cannot be broken off, so a silent pipe would keep the process from ending.
    const stream = stats.isFIFO() ? new Socket({ fd, writable: false }) : createReadStream(file, { fd })
    return { name: file, isLive: !stats.isFile(), stream }
  } catch (error) {
    throw unreadableFile(file, error)
  }
}

const GZIP = '\x1f\x8b'
const MAGIC_BYTES = 8
const FOREIGN_FORMATS = [
  ['PK\x03\x04', 'a spreadsheet or a zip archive; save it as CSV, or unpack it'],
  ['\xd0\xcf\x11\xe0', 'an Excel workbook; save it as CSV'],
  ['PAR1\x15', 'a Parquet file; export it as CSV or NDJSON'],
  ['SQLite f', 'an SQLite database; export a table as CSV'],
  ['%PDF-', 'a PDF document; export its table as CSV'],
  ['\x28\xb5\x2f\xfd', 'compressed with zstd; pipe it through zstdcat'],
  ['\xfd7zXZ', 'compressed with xz; pipe it through xzcat'],
  ['BZh91AY', 'compressed with bzip2; pipe it through bzcat'],
] as const

/** The source's bytes, unzipped if need be. The first chunk is long enough to tell an encoding by. */
export async function* plainBytes({ name, stream }: ByteSource): AsyncGenerator<Buffer> {
  try {
    const raw = await withHead(stream)
    const plain = raw.magic.startsWith(GZIP) ? await withHead(pipeline(raw.all, createGunzip(), () => undefined)) : raw
    const foreign = FOREIGN_FORMATS.find(([magic]) => plain.magic.startsWith(magic))
    if (foreign !== undefined) throw new InputError(`${name} is ${foreign[1]}`)
    yield* plain.all
  } catch (error) {
    if (error instanceof InputError) throw error
    if (!codeOf(error)?.startsWith('Z_')) throw unreadableFile(name, error)
    throw new InputError(`${name} is a damaged gzip file (${messageOf(error)}); copy it again`)
  }
}

async function withHead(chunks: AsyncIterable<Buffer>): Promise<{ magic: string; all: AsyncIterable<Buffer> }> {
  const rest = chunks[Symbol.asyncIterator]()
  let head = Buffer.alloc(0)
  while (head.length < MAGIC_BYTES && !head.includes('\n')) {
    const next = await rest.next()
    if (next.done === true) break
    head = Buffer.concat([head, next.value])
  }
  async function* all(): AsyncGenerator<Buffer> {
    yield head
    yield* { [Symbol.asyncIterator]: () => rest }
  }
  return { magic: head.toString('latin1', 0, MAGIC_BYTES), all: all() }
}
