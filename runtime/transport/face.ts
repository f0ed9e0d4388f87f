/** A way in to the host, stdio or HTTP, as a shutdown sees it. */
export interface Face {
  /** Resolves when the requests in hand are answered, or when the time is up. */
  drain(milliseconds: number): Promise<void>;
  close(): Promise<void>;
}
