const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 })
const short = new Intl.NumberFormat('en', { maximumFractionDigits: 1 })

export const count = (value: number): string => whole.format(value)

export const measure = (value: number): string => (value < 10 ? short : whole).format(value)

export const counted = (value: number, noun: string, plural = `${noun}s`): string =>
  `${count(value)} ${value === 1 ? noun : plural}`

export function scaleBytes(bytes: number): [amount: string, unit: string] {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10))
  return [measure(bytes / 1024 ** power), ['B', 'KiB', 'MiB', 'GiB', 'TiB'][power] ?? 'B']
}

export const size = (bytes: number): string => scaleBytes(bytes).join(' ')
