/** A stream of bytes. What is sent before it has opened goes out when it does. */
export interface Socket {
  send(bytes: Uint8Array): void;
  close(): void;
}

export interface SocketListener {
  onData(bytes: Uint8Array): void;
  /** It also tells of a socket that never opened. */
  onClose(cause?: unknown): void;
}

/** It throws for an address that can never work here, and calls the listener only later. */
export type OpenSocket = (url: URL, listener: SocketListener) => Socket;

/** All that differs between Node and a browser. */
export interface Platform {
  readonly openSocket: OpenSocket;
  readonly randomBytes: (count: number) => Uint8Array;
}
