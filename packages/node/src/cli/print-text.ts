import { outputFailure } from '../output/event-writer.js'

/** Writes a command's result to stdout. It throws if that fails, unless the reader has merely gone. */
export async function printText(text: string): Promise<void> {
  const error = await new Promise<Error | null | undefined>((resolve) => process.stdout.write(text, resolve))
  const failure = error ? outputFailure(error) : undefined
  if (failure !== undefined) throw failure
}
