// `npm test` runs every test but the slow system tests, and `npm run test:system` runs those.
// Mocha splits a spec at commas, so these patterns cannot use braces.
export const SYSTEM_TESTS = [
  'test/system/**/*.test.js',
  'test/browser/**/*.test.js',
  'test/cli/network/**/*.test.js',
  'test/guards/floods.test.js',
  'test/history/**/*.test.js',
  'test/http/curl.test.js',
  'test/http/dashboard.test.js',
  'test/network/flights.test.js',
  'test/project/examples.test.js',
  'test/simulator/scenarios/backlogs.test.js',
  'test/simulator/scenarios/many-roots.test.js',
  'test/simulator/scenarios/relays.test.js',
  'test/simulator/seeds.test.js',
]

export default {
  spec: ['packages/*/test/**/*.test.js', 'test/**/*.test.js'],
  ignore: SYSTEM_TESTS,
  timeout: 60_000,
  'forbid-only': true,
  parallel: true,
  jobs: 2,
}
