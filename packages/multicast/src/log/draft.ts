import { wait, type Steps } from '../base/steps.js'
import type { Batch } from '../model/batch.js'
import type { Archive } from './archive.js'
import type { Holding } from './holding.js'
import type { Log } from './log.js'
import type { LogEntry, SegmentFile } from './segment-file.js'
import type { Segment } from './segment.js'

/** Neighbouring files of one segment. */
export interface Stretch {
  readonly log: Log
  readonly archive: Archive
  readonly segment: Segment
  readonly files: readonly SegmentFile[]
}

/** The files that are to take the place of some others. No record names them until they do. A segment has one at a time. */
export class Draft {
  constructor(
    private readonly old: Stretch,
    private readonly isNeeded = (): boolean => true,
  ) {}

  /** Retention or a new schema may have taken the old files meanwhile. */
  readonly isWanted = (): boolean => {
    const { log, archive, segment, files } = this.old
    const isThere = log.archive === archive && !segment.isDropped && files.every(({ state }) => state !== 'retired')
    return isThere && this.isNeeded()
  }

  add(entry: LogEntry, batch: Batch): void {
    const { log, archive, segment } = this.old
    let file = segment.drafts.at(-1)
    if (file === undefined || !archive.takes(file, entry))
      segment.drafts.push((file = archive.store.create(segment, archive.fileBytes, true)))
    archive.store.write(segment, file, { ...entry, bytes: batch.bytes }, batch, log.schema)
  }

  /** Once they are synced, and so is all that superseded what they leave out, one write swaps the records. */
  *commit(state: SegmentFile['state'], stays: (holding: Holding) => boolean = () => true): Steps<boolean> {
    const { log, archive, segment, files: replaced } = this.old
    yield* wait((done) => archive.store.whenSynced(done))
    const files = segment.drafts.splice(0)
    // A hole among the old files may have been filled meanwhile.
    const fits = files.every((file) => segment.filesIn(file).every((other) => replaced.includes(other)))
    if (!fits || !this.isWanted()) {
      for (const file of files) archive.store.retire(segment, file)
      return false
    }
    const successorOf = (holding: Holding): SegmentFile | undefined =>
      stays(holding) ? (files.find(({ to }) => to > holding.position) ?? files.at(-1)) : undefined
    for (const file of replaced) archive.remove(segment, file, successorOf)
    for (const file of files) {
      file.state = state
      file.synced = { size: file.size, to: file.to }
      archive.add(segment, file)
      archive.store.saveFile(segment, file)
    }
    log.forget(segment, Math.max(files.at(-1)?.to ?? 0, replaced.at(-1)?.to ?? 0))
    archive.store.saveSegment(segment)
    return true
  }
}
