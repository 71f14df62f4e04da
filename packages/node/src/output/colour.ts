import { styleText } from 'node:util'

type Style = 'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'cyan'

/** https://no-color.org: any value but the empty one turns colour off. */
export function paint(style: Style, text: string, stream: { isTTY?: boolean } = process.stdout): string {
  const isWanted = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb'
  return isWanted ? styleText(style, text, { validateStream: false }) : text
}
