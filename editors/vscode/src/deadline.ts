/** Limits how long a caller waits for a promise. */

/** Settles as `work` does, or as `otherwise` does once time is up. The work is not cancelled. */
export async function within<Result>(
  milliseconds: number,
  work: PromiseLike<Result> | Result,
  otherwise: () => Result,
): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise((resolve) => (timer = setTimeout(resolve, milliseconds)));
  try {
    return await Promise.race([work, expiry.then(otherwise)]);
  } finally {
    clearTimeout(timer);
  }
}
