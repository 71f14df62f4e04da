import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { readdir, readFile, rm, rmdir, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { DurableInUseError } from '../api/errors.js'
import { syncFolder, unlessGone } from './folders.js'
import { destroyUnlessLocked } from './level-lock.js'
import { PositionStore, SAVED_FILE } from './position-store.js'
import type { DurableEntry, DurableStores, Store } from './store.js'

/** Holds the text that its folder is the hash of. It lies beside the store, so that it can be read without the lock. */
const LABEL_FILE = 'name'
const FOLDER_NAME = /^[0-9a-f]{32}$/

const labelOf = (domain: string, name: string): string => JSON.stringify([domain, name])
/** With a hash, no name can reach outside the folder or clash on a disk that ignores case. */
const folderOf = (label: string): string => hash('sha256', label).slice(0, 32)

const inUse = (name: string, remedy: string): Error =>
  new DurableInUseError(`the durable name ${JSON.stringify(name)} is in use; ${remedy}`)

/** The stores of durable positions, each in a folder of its own. */
export class DurableFolder implements DurableStores {
  constructor(private readonly path: string) {}

  has(domain: string, name: string): boolean {
    return existsSync(this.pathOf(domain, name))
  }

  async open(domain: string, name: string, remedy = 'stop its subscriber, or choose another name'): Promise<Store> {
    const path = this.pathOf(domain, name)
    const store = await PositionStore.open(path, () => inUse(name, remedy))
    const label = labelOf(domain, name)
    // The label only serves `list`, so a subscription goes on without one.
    if ((await readLabel(path)) !== label) await writeFile(join(path, LABEL_FILE), `${label}\n`).catch(() => undefined)
    return store
  }

  async list(): Promise<DurableEntry[]> {
    const entries: DurableEntry[] = []
    for (const folder of (await unlessGone(readdir(this.path))) ?? []) {
      const path = join(this.path, folder)
      const usedMs = FOLDER_NAME.test(folder) ? await lastWriteMs(path) : undefined
      if (usedMs === undefined) continue
      const label = await readLabel(path)
      const [domain, name] = folderOf(label) === folder ? (JSON.parse(label) as string[]) : []
      entries.push({ domain, name, path, usedMs })
    }
    return entries
  }

  async remove(domain: string, name: string): Promise<void> {
    const path = this.pathOf(domain, name)
    if (!(await destroyUnlessLocked(path))) throw inUse(name, 'stop its subscriber first')
    for (const file of [SAVED_FILE, LABEL_FILE]) await rm(join(path, file), { force: true })
    await unlessGone(rmdir(path))
    await syncFolder(this.path)
  }

  private pathOf(domain: string, name: string): string {
    return join(this.path, folderOf(labelOf(domain, name)))
  }
}

async function readLabel(path: string): Promise<string> {
  return (await readFile(join(path, LABEL_FILE), 'utf8').catch(() => '')).trim()
}

/** When LevelDB last wrote to its journal, which it also does as it opens. */
async function lastWriteMs(path: string): Promise<number | undefined> {
  const journals = (await unlessGone(readdir(path)))?.filter((file) => file.endsWith('.log')).sort()
  const newest = await unlessGone(stat(join(path, journals?.at(-1) ?? '')))
  return (newest ?? (await unlessGone(stat(path))))?.mtimeMs
}
