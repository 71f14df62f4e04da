// What the command line, the dashboard and the tests need beyond the public API. The `siftcast` package exports none of it.
export type * from './api/internal.js'
export { createKeyFile } from './keys/key-file.js'
export { fetchRemoteStatus } from './network/status-client.js'
export { launchPeer } from './peer/create-peer.js'
