// `npm test` runs every test but the slow system tests, and `npm run test:system` runs those.
export const SYSTEM_TESTS = [
  'test/system/**/*.test.js',
  'test/browser/**/*.test.js',
  'test/cli/network/{flights,recovery}.test.js',
  'test/guards/floods.test.js',
  'test/history/{restart,retention}.test.js',
  'test/http/curl.test.js',
]

export default {
  spec: ['packages/*/test/**/*.test.js', 'test/**/*.test.js'],
  ignore: SYSTEM_TESTS,
  timeout: 60_000,
  'forbid-only': true,
  parallel: true,
  jobs: 2,
}
