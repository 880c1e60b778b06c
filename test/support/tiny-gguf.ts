// A chat model with random weights and a token for each character.
// As a command: npx tsx test/support/tiny-gguf.ts FILE
import { writeFileSync } from "node:fs";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";
import { createRandom, sampleUniform } from "../../lib/core/random.js";

const EMBEDDING_LENGTH = 64;
const TOKEN_TYPES = { NORMAL: 1, UNKNOWN: 2, CONTROL: 3, BYTE: 6 };
const CHATML =
  "{% for m in messages %}{{ '<|im_start|>' + m['role'] + '\\n' + m['content'] + '<|im_end|>\\n' }}" +
  "{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}";

const createRange = (length) => Array.from({ length }, (_, index) => index);
const encodeUint32 = (value) => Buffer.from(Uint32Array.of(value).buffer);
const encodeUint64 = (value) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const encodeFloat32 = (value) => Buffer.from(Float32Array.of(value).buffer);
const encodeText = (value) =>
  Buffer.concat([encodeUint64(Buffer.byteLength(value)), Buffer.from(value)]);

// A GGUF metadata value is a type ID followed by the payload.
const encodeUint32Value = (value) => [encodeUint32(4), encodeUint32(value)];
const encodeBoolValue = (value) => [encodeUint32(7), Buffer.of(Number(value))];
const encodeStringValue = (value) => [encodeUint32(8), encodeText(value)];
const encodeArrayValue = (type, items) => [
  encodeUint32(9),
  encodeUint32(type),
  encodeUint64(items.length),
  ...items,
];

export function writeTinyGguf(path, { template = CHATML, extraTokens = [] } = {}) {
  const { NORMAL, UNKNOWN, CONTROL, BYTE } = TOKEN_TYPES;
  const formatHex = (byte) => byte.toString(16).toUpperCase().padStart(2, "0");
  const vocabulary = [
    ["<unk>", UNKNOWN],
    ...["<s>", "<|im_end|>", "<|im_start|>"].map((token) => [token, CONTROL]),
    ...createRange(256).map((byte) => [`<0x${formatHex(byte)}>`, BYTE]),
    ["▁", NORMAL],
    ...createRange(94).map((index) => [String.fromCharCode(33 + index), NORMAL]),
    ...extraTokens.map((token) => [token, NORMAL]),
  ];
  const metadata = Object.entries({
    "general.architecture": encodeStringValue("llama"),
    "general.file_type": encodeUint32Value(0),
    "llama.context_length": encodeUint32Value(8192),
    "llama.embedding_length": encodeUint32Value(EMBEDDING_LENGTH),
    "llama.block_count": encodeUint32Value(1),
    "llama.feed_forward_length": encodeUint32Value(EMBEDDING_LENGTH),
    "llama.attention.head_count": encodeUint32Value(1),
    "llama.attention.layer_norm_rms_epsilon": [encodeUint32(6), encodeFloat32(1e-5)],
    "tokenizer.ggml.model": encodeStringValue("llama"),
    "tokenizer.ggml.tokens": encodeArrayValue(
      8,
      vocabulary.map(([token]) => encodeText(token)),
    ),
    "tokenizer.ggml.scores": encodeArrayValue(
      6,
      vocabulary.map(() => encodeFloat32(0)),
    ),
    "tokenizer.ggml.token_type": encodeArrayValue(
      5,
      vocabulary.map(([, type]) => encodeUint32(type)),
    ),
    "tokenizer.ggml.bos_token_id": encodeUint32Value(1),
    "tokenizer.ggml.eos_token_id": encodeUint32Value(2),
    "tokenizer.ggml.add_space_prefix": encodeBoolValue(false),
    ...(template && { "tokenizer.chat_template": encodeStringValue(template) }),
  });

  const random = createRandom("tiny");
  const sampleNoise = (amplitude) => sampleUniform(random, -amplitude, amplitude);
  const createTensor = (name, rowCount, getValue) => ({
    name: `${name}.weight`,
    shape: rowCount === 1 ? [EMBEDDING_LENGTH] : [EMBEDDING_LENGTH, rowCount],
    data: Float32Array.from(createRange(rowCount * EMBEDDING_LENGTH), (index) =>
      getValue(Math.floor(index / EMBEDDING_LENGTH), index % EMBEDDING_LENGTH),
    ),
  });
  // Column 0 is the same for every token and no layer writes to it. It acts as a bias that limits
  // sampling to printable characters and the EOS token.
  const isSampleable = (token) => token === 2 || vocabulary[token][1] === NORMAL;
  const tensors = [
    createTensor("token_embd", vocabulary.length, (_, column) => (column ? sampleNoise(1) : 4)),
    createTensor("output", vocabulary.length, (row, column) =>
      column ? sampleNoise(0.2) : isSampleable(row) ? 0 : -50,
    ),
    ...["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"].map((name) =>
      createTensor(name, 1, () => 1),
    ),
    ...["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"].map((name) =>
      createTensor(`blk.0.${name}`, EMBEDDING_LENGTH, (row) => (row ? sampleNoise(0.3) : 0)),
    ),
  ];

  const header = [
    Buffer.from("GGUF"),
    encodeUint32(3),
    encodeUint64(tensors.length),
    encodeUint64(metadata.length),
  ];
  for (const [key, value] of metadata) header.push(encodeText(key), ...value);
  let offset = 0;
  for (const { name, shape, data } of tensors) {
    header.push(
      encodeText(name),
      encodeUint32(shape.length),
      ...shape.map(encodeUint64),
      encodeUint32(0),
      encodeUint64(offset),
    );
    offset += data.byteLength;
  }
  const headerBytes = Buffer.concat(header);
  const padding = Buffer.alloc(-headerBytes.length & 31);
  const weights = tensors.map(({ data }) => Buffer.from(data.buffer));
  writeFileSync(path, Buffer.concat([headerBytes, padding, ...weights]));
  return path;
}

if (argv[1] === fileURLToPath(import.meta.url)) writeTinyGguf(argv[2]);
