import { expect } from 'chai'
import { build } from 'esbuild'
import { fileURLToPath } from 'node:url'
import { runInNewContext } from 'node:vm'
import ts from 'typescript'

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url))

describe('the schema package', () => {
  it('bundles for browsers, and runs with nothing of Node', async () => {
    const options = { bundle: true, platform: 'browser', format: 'iife', globalName: 'schema', write: false }
    const { outputFiles } = await build({ ...options, entryPoints: [pathOf('../dist/index.js')] })
    const program = `${outputFiles[0].text}
      schema.planFilter(schema.parseFilter('a'), schema.loadSchema('{name: x, attributes: {a: boolean}, indices: [a]}')).cells[0]`
    expect(runInNewContext(program, { TextEncoder })).to.equal(1)
  })

  it('gives events their static types', () => {
    const options = { strict: true, noEmit: true, skipLibCheck: true, types: [], lib: ['lib.es2022.d.ts'] }
    const program = ts.createProgram([pathOf('support/typed-events.ts')], {
      ...options,
      module: ts.ModuleKind.NodeNext,
    })
    const faults = ts
      .getPreEmitDiagnostics(program)
      .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '))
    expect(faults).to.eql([])
  })
})
