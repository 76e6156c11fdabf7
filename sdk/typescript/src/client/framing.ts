// Each message travels behind its length, in a stream that arrives in pieces of any size.
export const headerBytes = 4;

function joined(pieces: Uint8Array[], length: number): Uint8Array {
  const whole = new Uint8Array(length);
  let offset = 0;
  for (const piece of pieces) {
    whole.set(piece, offset);
    offset += piece.length;
  }
  return whole;
}

export function frame(payload: Uint8Array): Uint8Array {
  const whole = joined([new Uint8Array(headerBytes), payload], headerBytes + payload.length);
  new DataView(whole.buffer).setUint32(0, payload.length);
  return whole;
}

export class FrameReader {
  private pieces: Uint8Array[] = [];
  private held = 0;
  private needed = headerBytes;

  /** Gives the payloads that this piece completes. */
  read(piece: Uint8Array): Uint8Array[] {
    this.pieces.push(piece);
    this.held += piece.length;
    if (this.held < this.needed) return [];
    let rest = joined(this.pieces, this.held);
    const payloads = [];
    for (;;) {
      const view = new DataView(rest.buffer, rest.byteOffset);
      this.needed = headerBytes + (rest.length < headerBytes ? 0 : view.getUint32(0));
      if (rest.length < this.needed) break;
      payloads.push(rest.subarray(headerBytes, this.needed));
      rest = rest.subarray(this.needed);
    }
    [this.pieces, this.held] = [[rest], rest.length];
    return payloads;
  }
}
