import type { History, Schema } from '@siftcast/schema'
import { shortHash, type Cryptography } from '../base/cryptography.js'
import { StoreFormatError } from '../base/errors.js'
import { SignedSchema, StoredEntry, StoredSegment } from '../format/generated/siftcast.js'
import { Batch } from '../model/batch.js'
import type { Cell } from '../model/cell.js'
import { SchemaRecord } from '../model/schema-record.js'
import type { FileChange, StoreRecord } from '../runtime/inputs.js'
import { checkedBody, withChecksum } from '../store/checksum.js'
import { fileKey, parseKey, segmentKey, type StoreKey } from '../store/keys.js'
import { fileBytesOf, fileSpanOf } from './archive.js'
import { SegmentFile } from './segment-file.js'

/** Turns the records of format 1, given in key order, into the records and files of format 2. */
export class Upgrade {
  private readonly schemas = new Map<string, Schema>()
  private segment: { key: string; length: number } | undefined
  private open: { file: SegmentFile; cell: Cell; epoch: string } | undefined
  private records: StoreRecord[] = []
  private files: FileChange[] = []

  constructor(
    private readonly cryptography: Cryptography,
    /** Random, since the files' names derive from it. */
    private readonly entropy: string,
  ) {}

  /** Gives what to write. With no `page`, that is the rest. It throws a `StoreFormatError` for a damaged record. */
  convert(page?: readonly StoreRecord[]): { records: StoreRecord[]; files: FileChange[] } {
    for (const record of page ?? []) {
      try {
        this.take(record)
      } catch (cause) {
        throw new StoreFormatError(`the stored record ${record.key} is damaged`, { cause })
      }
    }
    if (page === undefined) this.seal()
    return { records: this.records.splice(0), files: this.files.splice(0) }
  }

  private take(record: StoreRecord): void {
    const body = checkedBody(this.cryptography, record.value ?? new Uint8Array())
    if (body === undefined) throw new StoreFormatError('its checksum is wrong')
    const key = parseKey(record.key)
    if (key.type === 'entry') return this.takeEntry(key, StoredEntry.decode(body))
    this.seal()
    this.records.push(record)
    if (key.type === 'segment') this.segment = { key: record.key, length: StoredSegment.decode(body).length }
    if (key.type !== 'schema') return
    const { schema } = SchemaRecord.verify(this.cryptography, SignedSchema.decode(body))
    this.schemas.set(schema.name, schema)
  }

  private takeEntry({ cell, epoch, position }: Extract<StoreKey, { type: 'entry' }>, stored: StoredEntry): void {
    const { cryptography, segment } = this
    if (segment?.key !== segmentKey(cell, epoch) || position >= segment.length)
      throw new StoreFormatError('it lies outside any segment')
    const schema = this.schemas.get(cell.domain)
    if (this.open !== undefined && isFull(this.open.file, stored, schema?.history)) this.seal()
    if (this.open === undefined) {
      const file = new SegmentFile(shortHash(cryptography, `${this.entropy}/${segment.key}/${position}`), 0)
      this.files.push({ name: file.name, bytes: file.begin(cryptography, cell, epoch) })
      this.open = { file, cell, epoch }
    }
    const { file } = this.open
    const entry = { position, appendedMs: stored.appendedAtMs, stamp: undefined, bytes: stored.batch }
    const batch = Batch.readTrusted(cryptography, entry.bytes)
    this.files.push({ name: file.name, bytes: file.add(cryptography, entry, batch, schema, segment.length) })
  }

  private seal(): void {
    if (this.open === undefined) return
    const { file, cell, epoch } = this.open
    this.open = undefined
    file.state = 'sealed'
    const summary = file.save(cell, epoch, file.blocks.length)
    this.records.push({ key: fileKey(file.name), value: withChecksum(this.cryptography, summary) })
  }
}

/** Latest values outlive the age, so they may span any time. */
function isFull(file: SegmentFile, { appendedAtMs }: StoredEntry, history: History | undefined): boolean {
  const spanMs = fileSpanOf(history?.latestBy.length === 0 ? history.ageMs : undefined)
  return file.size >= fileBytesOf(history?.bytes) || appendedAtMs - file.oldestMs >= spanMs
}
