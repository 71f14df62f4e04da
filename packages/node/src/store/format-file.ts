import { existsSync } from 'node:fs'
import { rename, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { STORE_FORMAT } from '@siftcast/multicast'
import { StoreError } from '../api/errors.js'
import { readOrCreate, syncFolder } from './folders.js'
import { NAMES } from './layout.js'
import { damagedStore } from './level-store.js'

/** A directory has this format until a peer that listens has used it, so that the first release can share it. */
export const FIRST_FORMAT = 1

const lineOf = (format: number): string => `siftcast ${format}\n`

/** The format of a data directory, which is marked if it is new. Throws for one that this release cannot read. */
export async function formatOf(root: string): Promise<number> {
  const path = join(root, NAMES.format)
  const used = [NAMES.peer, NAMES.durable, NAMES.history].some((name) => existsSync(join(root, name)))
  if (used && !existsSync(path)) throw damagedStore(root)
  const text = (await readOrCreate(path, lineOf(FIRST_FORMAT))).toString()
  const format = Number(/^siftcast ([1-9]\d*)\s*$/.exec(text)?.[1])
  if (Number.isNaN(format)) throw damagedStore(root)
  if (format <= STORE_FORMAT) return format
  throw new StoreError(`${root} has format ${format}, and this release reads up to ${STORE_FORMAT}; upgrade siftcast`)
}

/** For the holder of the peer's lock. */
export async function raiseFormat(root: string): Promise<void> {
  const path = join(root, NAMES.format)
  await writeFile(`${path}.new`, lineOf(STORE_FORMAT), { mode: 0o600, flush: true })
  await rename(`${path}.new`, path)
  await syncFolder(root)
}
