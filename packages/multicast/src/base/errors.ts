/** A remote peer sent what no honest peer sends. */
export class ProtocolError extends Error {
  override name = 'ProtocolError'
  readonly code = 'ERR_PROTOCOL'
}

/** A stored record cannot be read. */
export class StoreFormatError extends Error {
  override name = 'StoreFormatError'
  readonly code = 'ERR_STORE'
}
