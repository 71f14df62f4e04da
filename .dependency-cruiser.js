/** Each package's folders, from the top floor down. Folders on one floor do not import each other. */
const FLOORS = {
  node: [
    'cli',
    'demo http mqtt',
    'output',
    'input',
    'peer',
    'outbox query',
    'domain network',
    'driver keys',
    'platform',
    'store',
    'base',
    'api',
  ],
  multicast: [
    'peer',
    'attachment audit group',
    'delivery publish service',
    'replica',
    'log schemas',
    'store tree',
    'routing',
    'runtime',
    'wire',
    'model',
    'format',
    'base',
  ],
  schema: [
    'covering query warnings',
    'admission matching planning',
    'schema',
    'cells',
    'region',
    'filter',
    'event text',
    'base',
  ],
}

function floorRules([name, floors]) {
  const source = `^packages/${name}/src/`
  const within = (folders) => `${source}(${folders.join('|')})/`
  const rooms = floors.map((floor) => floor.split(' '))
  return [
    {
      name: 'every-folder-has-a-floor',
      from: { path: source },
      to: { path: `${source}[^/]+/`, pathNot: within(rooms.flat()) },
    },
    ...rooms.flatMap((floor, at) =>
      floor.map((folder) => ({
        name: 'imports-run-downward',
        from: { path: within([folder]) },
        to: { path: source, pathNot: within([folder, ...rooms.slice(at + 1).flat()]) },
      })),
    ),
  ]
}

const rules = [{ name: 'no-circles', from: {}, to: { circular: true } }, ...Object.entries(FLOORS).flatMap(floorRules)]

export default {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    includeOnly: '^packages/[^/]+/src/',
    tsPreCompilationDeps: true,
    // The first condition leads `#platform` to its source, so that those imports count too.
    enhancedResolveOptions: { conditionNames: ['siftcast-source', 'import', 'default'] },
  },
}
