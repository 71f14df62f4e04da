import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { ROOT } from '../support/cli.js'

const EXAMPLE = join(ROOT, 'examples/browser')

// Each gives a page as a map from URL path to content, made with no plug-in, alias or shim.

export async function bundleWithEsbuild() {
  const { build } = await import('esbuild')
  const entryPoints = [join(EXAMPLE, 'main.js')]
  const { outputFiles, warnings } = await build({ entryPoints, bundle: true, format: 'esm', write: false })
  const files = new Map([
    ['/index.html', await readFile(join(EXAMPLE, 'index.html'))],
    ['/main.js', outputFiles[0].text],
  ])
  return { files, warnings: warnings.map(({ text }) => text) }
}

/** The package alone, for a page that has no script of its own. */
export async function bundleLibrary() {
  const { build } = await import('esbuild')
  const stdin = { contents: "export * from 'siftcast'", resolveDir: EXAMPLE }
  const { outputFiles } = await build({ stdin, bundle: true, format: 'esm', write: false })
  return new Map([
    ['/index.html', '<!doctype html>'],
    ['/siftcast.js', outputFiles[0].text],
  ])
}

/** A TypeScript sample with the package, as `/program.js`. */
export async function bundleProgram(path, target) {
  const { build } = await import('esbuild')
  const { outputFiles } = await build({
    entryPoints: [join(ROOT, path)],
    bundle: true,
    format: 'esm',
    target,
    write: false,
  })
  return new Map([
    ['/index.html', '<!doctype html>'],
    ['/program.js', outputFiles[0].text],
  ])
}

export async function bundleWithVite() {
  const { build, createLogger } = await import('vite')
  const warnings = []
  const warn = (message) => warnings.push(message)
  const customLogger = { ...createLogger('error'), warn, warnOnce: warn }
  const { output } = await build({
    root: EXAMPLE,
    configFile: false,
    customLogger,
    logLevel: 'warn',
    build: { write: false },
  })
  return { files: new Map(output.map((file) => [`/${file.fileName}`, file.code ?? file.source])), warnings }
}

/** Serves one of those pages until its testnet stops, and gives the URL. */
export async function servePage(net, files) {
  const server = createServer(({ url }, response) => {
    const type = url.endsWith('.js') ? 'text/javascript' : 'text/html'
    response.writeHead(files.has(url) ? 200 : 404, { 'Content-Type': type, Connection: 'close' }).end(files.get(url))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  net.afterStop(() => server.close())
  return `http://127.0.0.1:${server.address().port}/index.html`
}
