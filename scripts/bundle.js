// Bundles the compiled command line and its dependencies into dist/. Each `import()` stays a file of its own.
import { build } from 'esbuild'
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { FOR_NODE } from './bundle-options.js'

const ROOT = fileURLToPath(new URL('..', import.meta.url))
const OUT = join(ROOT, 'dist')

const { outputFiles, metafile } = await build({
  ...FOR_NODE,
  absWorkingDir: ROOT,
  entryPoints: ['packages/node/dist/cli/main.js'],
  outdir: OUT,
  splitting: true,
  metafile: true,
  write: false,
})

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
  return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(join(folder, file), 'utf8').trim())]
}

function licences() {
  const folders = Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [])
  const texts = [...new Set(folders)].map((folder) => licenceOf(join(ROOT, folder)).join('\n\n'))
  return `${[...new Set(texts)].sort().join(`\n\n${'-'.repeat(80)}\n\n`)}\n`
}

// Each file is replaced whole, and the entry point last, so that a command may start during a build.
const files = new Map(outputFiles.map(({ path, contents }) => [basename(path), contents]))
files.set('LICENSES.txt', licences())
mkdirSync(OUT, { recursive: true })
for (const name of [...files.keys()].sort((a, b) => (a === 'main.js') - (b === 'main.js'))) {
  writeFileSync(join(OUT, `${name}.new`), files.get(name))
  renameSync(join(OUT, `${name}.new`), join(OUT, name))
}
for (const name of readdirSync(OUT)) if (!files.has(name)) rmSync(join(OUT, name), { recursive: true })
