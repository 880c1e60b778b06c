/** The magic string and version 1.0 of NumPy's format. */
const MAGIC = "\x93NUMPY\x01\x00";
/** The data must be 64-byte aligned, and a 2D array's header always fits in 128 bytes. */
const HEADER_BYTES = 128;

/** Returns the chunks of a .npy file of `values` as a row-major matrix, without copying them. */
export function toNpy(values: Float64Array, rowCount: number, columnCount: number): Uint8Array[] {
  const description = `{'descr': '<f8', 'fortran_order': False, 'shape': (${rowCount}, ${columnCount}), }`;
  const length = HEADER_BYTES - MAGIC.length - 2;
  const header = `${MAGIC}${String.fromCharCode(length, 0)}${description.padEnd(length - 1)}\n`;
  return [
    Buffer.from(header, "latin1"),
    new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
  ];
}
