import { SiftcastError } from '@siftcast/schema'

/** A remote peer sent what no honest peer sends. */
export class ProtocolError extends SiftcastError {
  override name = 'ProtocolError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_PROTOCOL', options)
  }
}

/** A stored record cannot be read. */
export class StoreFormatError extends SiftcastError {
  override name = 'StoreFormatError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_STORE', options)
  }
}
