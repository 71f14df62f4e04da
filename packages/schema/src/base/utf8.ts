const encoder = new TextEncoder()

export function utf8(text: string): Uint8Array {
  return encoder.encode(text)
}

export function utf8Length(text: string): number {
  return /[\u0080-\uffff]/.test(text) ? utf8(text).length : text.length
}

/** Counts only when it has to: a UTF-16 unit takes one to three bytes. */
export function fitsBytes(text: string, maxBytes: number): boolean {
  return text.length * 3 <= maxBytes || (text.length <= maxBytes && utf8Length(text) <= maxBytes)
}
