// The part of `npm test` that fits in 30 s on two cores.
import defaults from '../.mocharc.js'

export default {
  ...defaults,
  spec: [
    'packages/*/test/**/*.test.js',
    'test/simulator/scenarios/*.test.js',
    'test/simulator/teeth.test.js',
    'test/guards/quotas.test.js',
    'test/network/delivery.test.js',
  ],
  ignore: [
    'packages/node/test/input/real-files.test.js',
    'packages/node/test/store/store.test.js',
    'test/simulator/scenarios/replays.test.js',
  ],
}
