import { readFile } from 'node:fs/promises'
import { codeOf } from '../../base/input-errors.js'

/** Files are found from the package's entry point, because this module also runs in the command line's bundle. */
const ENTRY_POINT = import.meta.resolve('@siftcast/node')
const ASSETS = new URL('../assets/', ENTRY_POINT)
const SCRIPTS = new URL('http/page/', ENTRY_POINT)
const FILE_PATH = /^\/dashboard\/([a-z-]+\.(js|css|svg))$/
const TYPES = new Map([
  ['js', 'text/javascript; charset=utf-8'],
  ['css', 'text/css; charset=utf-8'],
  ['svg', 'image/svg+xml'],
])

/** The page, or one of the files that it loads. */
export async function dashboardFile(path: string): Promise<{ type: string; body: Buffer } | undefined> {
  if (path === '/') return { type: 'text/html; charset=utf-8', body: await readFile(new URL('dashboard.html', ASSETS)) }
  const [, name = '', extension = ''] = FILE_PATH.exec(path) ?? []
  const type = TYPES.get(extension)
  if (type === undefined) return undefined
  try {
    return { type, body: await readFile(new URL(name, extension === 'js' ? SCRIPTS : ASSETS)) }
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENAMETOOLONG') return undefined
    throw error
  }
}
