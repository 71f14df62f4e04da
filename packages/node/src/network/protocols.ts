export const LINK_PROTOCOL = '/siftcast/link/1.0.0'
export const STATUS_PROTOCOL = '/siftcast/status/1.0.0'
export const DHT_PROTOCOL = '/siftcast/kad/1.0.0'
export const PING_PROTOCOL_PREFIX = 'siftcast'
