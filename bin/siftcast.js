#!/usr/bin/env node
// Found beside the package's own entry point, so that `--help` and `match` need not load the network stack.
const { main } = await import(new URL('./cli/main.js', import.meta.resolve('@siftcast/node')).href)

await main(process.argv.slice(2), new URL('../package.json', import.meta.url))
