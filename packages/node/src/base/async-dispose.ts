/** In a browser that lacks the symbol, esbuild and Babel compile `await using` to look under the registered one. */
export const ASYNC_DISPOSE: typeof Symbol.asyncDispose = ((Symbol as Partial<SymbolConstructor>).asyncDispose ??
  Symbol.for('Symbol.asyncDispose')) as typeof Symbol.asyncDispose
