// `npm test` runs every test but the slow system tests, and `npm run test:system` runs those.
// Mocha splits a spec at commas, so these patterns cannot use braces.
export const SYSTEM_TESTS = [
  'test/system/**/*.test.js',
  'test/browser/**/*.test.js',
  'test/cli/network/flights.test.js',
  'test/cli/network/recovery.test.js',
  'test/guards/floods.test.js',
  'test/history/restart.test.js',
  'test/history/retention.test.js',
  'test/http/curl.test.js',
  'test/http/dashboard.test.js',
]

export default {
  spec: ['packages/*/test/**/*.test.js', 'test/**/*.test.js'],
  ignore: SYSTEM_TESTS,
  timeout: 60_000,
  'forbid-only': true,
  parallel: true,
  jobs: 2,
}
