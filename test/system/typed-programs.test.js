// Programs as users write them, compiled against the package with the settings that users have.
import { expect } from 'chai'
import { build } from 'esbuild'
import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import ts from 'typescript'
import * as siftcast from '../../index.js'
import { ROOT } from '../support/cli.js'
import { firstReleaseFolder } from '../support/first-release.js'
import { useFirstRelease } from './old-peers.js'

const sample = (name) => join(ROOT, 'test/system/programs', name)
const parsed = new Map()

/** The faults in a sample and in the package's own declarations. Those of other packages are not looked at. */
function faultsOf(name, { lib, types = [], release = ROOT }) {
  const settings = { strict: true, noEmit: true, module: 'nodenext', target: 'es2022', lib, types }
  const { options } = ts.convertCompilerOptionsFromJson(
    { ...settings, paths: { siftcast: [join(release, 'index.d.ts')] } },
    ROOT,
  )
  const host = ts.createCompilerHost(options)
  const { getSourceFile } = host
  host.getCurrentDirectory = () => ROOT
  host.getSourceFile = (path, ...rest) => parsed.get(path) ?? parsed.set(path, getSourceFile(path, ...rest)).get(path)
  const program = ts.createProgram([sample(name)], options, host)
  const own = program.getSourceFiles().filter(({ fileName }) => !fileName.includes('/node_modules/'))
  return [...program.getOptionsDiagnostics(), ...own.flatMap((file) => program.getSemanticDiagnostics(file))].map(
    ({ file, messageText }) => `${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
  )
}

describe('the types of the package', () => {
  useFirstRelease()

  for (const settings of [
    { lib: ['es2022', 'dom'] },
    { lib: ['es2023'], types: ['node'] },
    { lib: ['esnext', 'dom'], types: ['node'] },
  ]) {
    it(`take a program of the first release with ${JSON.stringify(settings)}`, () => {
      expect(faultsOf('first-release.ts', { ...settings, release: firstReleaseFolder() })).to.eql([])
      expect(faultsOf('first-release.ts', settings)).to.eql([])
    })
  }

  it('allow await using wherever the lib has it, and bring no symbol where it has not', () => {
    expect(faultsOf('disposing.ts', { lib: ['es2022', 'dom', 'esnext.disposable'] })).to.eql([])
    expect(faultsOf('disposing.ts', { lib: ['es2022'], types: ['node'] })).to.eql([])
    expect(faultsOf('disposing.ts', { lib: ['es2022', 'dom'] })).to.not.eql([])
  })

  it('dispose of a view, a subscription and a peer on this Node.js', async () => {
    const options = { bundle: true, packages: 'external', format: 'esm', target: 'node20', write: false }
    const { outputFiles } = await build({ ...options, entryPoints: [sample('disposing.ts')] })
    const args = [
      '--input-type=module',
      '--eval',
      `${outputFiles[0].text}\nconsole.log(await dispose({ listen: ['127.0.0.1:0'] }))`,
    ]
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: ROOT, timeout: 50_000 })
    expect(stdout).to.equal('52.5, view ended, subscription ended, ERR_STOPPED\n')
  })

  it('let an editor complete the code of every error', () => {
    const path = sample('completion.ts')
    const text = "import type { SiftcastError } from 'siftcast'\ndeclare const error: SiftcastError\nerror.code === '"
    const service = ts.createLanguageService({
      ...ts.sys,
      useCaseSensitiveFileNames: () => true,
      getCompilationSettings: () => ({ module: ts.ModuleKind.NodeNext, lib: ['lib.es2022.d.ts'], types: [] }),
      getScriptFileNames: () => [path],
      getScriptVersion: () => '1',
      getScriptSnapshot: (name) => ts.ScriptSnapshot.fromString(name === path ? `${text}'` : ts.sys.readFile(name)),
      getDefaultLibFileName: ts.getDefaultLibFilePath,
    })
    const offered = service.getCompletionsAtPosition(path, text.length, {}).entries.map(({ name }) => name)
    const errors = Object.values(siftcast).filter(({ prototype }) => prototype instanceof siftcast.SiftcastError)
    expect(offered).to.have.members(errors.map((Class) => new Class('').code))
  })
})
