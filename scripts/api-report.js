// Writes docs/api-report.md, the public types, commands and flags. With --check, fails if that file is out of date.
import { readFileSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { format, resolveConfig } from 'prettier'
import ts from 'typescript'
import { createProgram } from '../packages/node/dist/cli/main.js'

const ENTRY = fileURLToPath(new URL('../index.d.ts', import.meta.url))
const REPORT = fileURLToPath(new URL('../docs/api-report.md', import.meta.url))

/** The exported declarations, then those of this project that they refer to. */
function describeTypes() {
  const program = ts.createProgram([ENTRY], { module: ts.ModuleKind.NodeNext, noLib: true, types: [] })
  const checker = program.getTypeChecker()
  const printer = ts.createPrinter({ removeComments: true })
  const resolve = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol)
  const statementsOf = (symbol) =>
    (symbol.declarations ?? [])
      .map((node) => (ts.isVariableDeclaration(node) ? node.parent.parent : node))
      .filter((node) => node.parent && ts.isSourceFile(node.parent) && !node.parent.fileName.includes('/node_modules/'))

  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(ENTRY))).map(resolve)
  const reached = new Set(exported)
  const follow = (node) => {
    const symbol = ts.isIdentifier(node) ? checker.getSymbolAtLocation(node) : undefined
    if (symbol !== undefined) reached.add(resolve(symbol))
    ts.forEachChild(node, follow)
  }
  for (const symbol of reached) statementsOf(symbol).forEach(follow)

  const print = (symbols) =>
    symbols
      .sort((a, b) => a.name.localeCompare(b.name, 'en'))
      .flatMap(statementsOf)
      .map((node) => printer.printNode(ts.EmitHint.Unspecified, node, node.parent).replace(/^export /, ''))
      .join('\n')
  return { exported: print(exported), referred: print([...reached].filter((symbol) => !exported.includes(symbol))) }
}

function describeCommand(command, parentName) {
  const name = `${parentName}${command.name()}`
  const options = command.options.map(({ flags, envVar, argChoices, defaultValueDescription, defaultValue }) => {
    const fallback = defaultValueDescription ?? JSON.stringify(defaultValue)
    return [`  ${flags}`, argChoices?.join('|'), envVar && `$${envVar}`, fallback && `= ${fallback}`]
      .filter(Boolean)
      .join('  ')
  })
  const own = [`${name} ${command.usage()}`, ...options.sort()].join('\n')
  return [own, ...command.commands.map((child) => describeCommand(child, `${name} `))].join('\n\n')
}

const { exported, referred } = describeTypes()
const fenced = (language, text) => `\`\`\`${language}\n${text}\n\`\`\``
const sections = [
  '# API report',
  'Everything here is supported for good. `npm run api-report` writes this page, and CI fails if it is out of date.',
  '## Exports',
  fenced('ts', exported),
  '## Types that they refer to',
  fenced('ts', referred),
  '## Commands',
  fenced('text', describeCommand(createProgram('0'), '')),
]
const report = await format(sections.join('\n\n'), { ...(await resolveConfig(REPORT)), filepath: REPORT })

if (!process.argv.includes('--check')) writeFileSync(REPORT, report)
else if (readFileSync(REPORT, 'utf8') !== report) {
  console.error(
    'The public API has changed. Run `npm run api-report`, and check that the difference breaks no program.',
  )
  process.exitCode = 1
}
