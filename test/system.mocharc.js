import defaults, { SYSTEM_TESTS } from '../.mocharc.js'

export default { ...defaults, spec: SYSTEM_TESTS, ignore: [], timeout: 120_000 }
