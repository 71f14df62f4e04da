/** The generated codecs ask for bytes that are not in shared memory, which ours never are. */
export function own(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  return bytes as Uint8Array<ArrayBuffer>
}
