// A bookmark is a durable position that is small enough for a client to carry. It has cursors, and no ids of events.
import { HOME_CELLS } from '@siftcast/schema'
import { Position, type CellPosition } from '../format/generated/siftcast.js'
import { MAX_HOME_LOGS } from '../model/cell.js'
import { isEpoch } from '../model/epoch.js'

/** In all home cells together, which keeps a bookmark within 3 KiB. */
const MAX_MARKS = 64
/** In each shard. All shards together then take 48 KiB at most. */
const MAX_SHARD_MARKS = 4
/** Some thousand years from now. */
const MAX_TIME_MS = 2 ** 46

function marksWithin(cells: CellPosition[], perCell: number): number {
  return cells.reduce((sum, { cursors }) => sum + Math.min(cursors.length, perCell), 0)
}

/** Older segments that were read to their end go below the floor. Later ones that do not fit are read again. */
function shortened(cell: CellPosition, marks: number): CellPosition {
  const { cursors } = cell
  if (cursors.length <= marks) return cell
  const unread = cursors.findIndex(({ open }) => open)
  const from = Math.min(unread === -1 ? Infinity : unread, cursors.length - marks)
  return { ...cell, cursors: cursors.slice(from, from + marks), floor: from === 0 ? cell.floor : cursors[from]?.epoch }
}

export function bookmarkOf(position: Omit<Position, 'seen'>): Uint8Array {
  const cells = position.cells.filter(({ number }) => number < HOME_CELLS)
  const shards = position.cells.filter(({ number, cursors }) => number >= HOME_CELLS && cursors.length > 0)
  let perCell = MAX_MARKS
  while (marksWithin(cells, perCell) > MAX_MARKS) perCell--
  return Position.encode({
    ...position,
    cells: [
      ...cells.map((cell) => shortened(cell, perCell)),
      ...shards.map((cell) => shortened(cell, MAX_SHARD_MARKS)),
    ],
    seen: [],
  })
}

function isSound({ number, cursors, floor }: CellPosition): boolean {
  const areMarksSound = cursors.every(
    ({ epoch, length, known = 0, waitedMs = 0 }, at) =>
      isEpoch(epoch) && epoch > (cursors[at - 1]?.epoch ?? '') && Number.isSafeInteger(length + known + waitedMs),
  )
  const isOfLog = number < HOME_CELLS || (number < MAX_HOME_LOGS && cursors.length <= MAX_SHARD_MARKS)
  return isOfLog && (floor === undefined || isEpoch(floor)) && areMarksSound
}

/** For bytes from a client. Parts of them go into requests, for which a root would blame this peer. */
export function isBookmark(bytes: Uint8Array): boolean {
  try {
    const { startedAtMs, sinceMs = 0, cells, seen } = Position.decode(bytes)
    const homes = cells.filter(({ number }) => number < HOME_CELLS)
    const fits = homes.length <= HOME_CELLS && cells.length <= MAX_HOME_LOGS
    const isSmall = fits && marksWithin(homes, Infinity) <= MAX_MARKS && seen.length === 0
    const areTimesSound = startedAtMs > 0 && startedAtMs < MAX_TIME_MS && Number.isSafeInteger(sinceMs)
    return isSmall && areTimesSound && cells.every(isSound)
  } catch {
    return false
  }
}
