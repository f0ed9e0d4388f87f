const MOST_KEPT = 20_000;

/** For work on a text, since a contract says the same things thousands of times. It forgets all when it is full. */
export function memoise<Result>(work: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    let result = results.get(text);
    if (result === undefined) {
      if (results.size === MOST_KEPT) results.clear();
      result = work(text);
      results.set(text, result);
    }
    return result;
  };
}
