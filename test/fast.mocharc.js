// The part of `npm test` that fits in 30 s on two cores.
import defaults from '../.mocharc.js'

export default {
  ...defaults,
  spec: [
    'packages/*/test/**/*.test.js',
    'test/simulator/{scenarios/*,teeth}.test.js',
    'test/guards/quotas.test.js',
    'test/network/delivery.test.js',
  ],
  ignore: ['packages/node/test/{input/real-files,store/store}.test.js', 'test/simulator/scenarios/replays.test.js'],
}
