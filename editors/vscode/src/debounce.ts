/** Returns a function that runs `action` once calls to it have paused. */
export function debounce(milliseconds: number, action: () => unknown): () => void {
  let timer: NodeJS.Timeout | undefined;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}
