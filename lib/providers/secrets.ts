import { createHash } from "node:crypto";

/** Local servers often get a placeholder key such as "1" or "none", which also occurs in answers. */
const MIN_SECRET_LENGTH_IN_REPLY = 8;
const MIN_SECRET_LENGTH_IN_ERROR = 4;
/** Bounds the size of a regular expression. A longer value is matched in chunks. */
const MAX_PATTERN_LENGTH = 256;
const MAX_ERROR_LENGTH = 500;

const ALTERNATIVE_ENCODINGS: Record<string, string[]> = {
  " ": ["\\+", "%2B"],
  "+": [" ", "%20"],
  "\n": ["\\\\{1,4}n"],
  "\t": ["\\\\{1,4}t"],
  "&": ["&amp;"],
  "<": ["&lt;"],
  ">": ["&gt;"],
  '"': ["&quot;"],
  "'": ["&apos;"],
};

/** Distinguishes values that must not be stored: the first 48 bits of their SHA-256. */
export const computeDigest = (value: string): string =>
  createHash("sha256").update(value).digest("hex").slice(0, 12);

/** Matches `character` as a literal, or in percent-encoding, a JSON escape or an HTML entity. */
function buildCharacterPattern(character: string): string {
  const codePoint = character.codePointAt(0) ?? 0;
  const codeUnits = character
    .split("")
    .map((unit) => unit.charCodeAt(0).toString(16).padStart(4, "0"));
  const alternatives = [
    Buffer.from(character).toString("hex").replace(/../g, "%(?:25){0,2}$&"),
    codeUnits.map((unit) => `\\\\{1,4}u${unit}`).join(""),
    `&#0*${codePoint};`,
    `&#x0*${codePoint.toString(16)};`,
    ...(ALTERNATIVE_ENCODINGS[character] ?? []),
    (/["'/\\]/.test(character) ? "\\\\{0,3}" : "") + codeUnits.map((unit) => `\\u${unit}`).join(""),
  ];
  return `(?:${alternatives.join("|")})`;
}

function buildSecretPatterns(secret: string): RegExp[] {
  const base64 = Buffer.from(secret).toString("base64").replace(/=+$/, "");
  return [secret, base64].flatMap((encoding) => {
    const characters = [...encoding].map(buildCharacterPattern);
    const chunkCount = Math.ceil(characters.length / MAX_PATTERN_LENGTH);
    const chunkLength = Math.ceil(characters.length / chunkCount);
    return Array.from({ length: chunkCount }, (_, index) => {
      const chunk = characters.slice(index * chunkLength, (index + 1) * chunkLength);
      return new RegExp(chunk.join(""), "gi");
    });
  });
}

/** Replaces secrets with `[key]`, in every encoding in which a server may echo them. */
export class Redactor {
  readonly #entries: { secret: string; patterns: RegExp[] }[];

  constructor(secrets: string[]) {
    // Longest first, since one secret can contain another.
    this.#entries = [...new Set(secrets)]
      .filter((secret) => secret.length >= MIN_SECRET_LENGTH_IN_ERROR)
      .sort((first, second) => second.length - first.length)
      .map((secret) => ({ secret, patterns: buildSecretPatterns(secret) }));
  }

  /** @param isPublic Exempts a value, such as one that the prompt itself contains. */
  redactText(text: string, isPublic: (secret: string) => boolean = () => false): string {
    return this.#replaceSecrets(
      text,
      (secret) => secret.length >= MIN_SECRET_LENGTH_IN_REPLY && !isPublic(secret),
    );
  }

  /** Returns one line of at most `MAX_ERROR_LENGTH` characters. */
  redactErrorMessage(message: string): string {
    return (
      this.#replaceSecrets(message, () => true)
        .slice(0, 2 * MAX_ERROR_LENGTH)
        // OpenAI echoes both ends of an invalid key around asterisks; Pydantic, around an ellipsis.
        .replace(/[\w-]+\*{4,}[\w-]*/g, "[key]")
        .replace(/[\w-]{4,}(?=\.{3}|…)|(?<=\.{3}|…)[\w-]{4,}/g, (fragment) =>
          this.#entries.some(({ secret }) => secret.includes(fragment)) ? "[key]" : fragment,
        )
        .slice(0, MAX_ERROR_LENGTH)
        .replace(/[\s\p{Cc}]+/gu, " ")
        .trim()
    );
  }

  #replaceSecrets(text: string, predicate: (secret: string) => boolean): string {
    let redacted = text;
    for (const { secret, patterns } of this.#entries)
      if (predicate(secret))
        for (const pattern of patterns) redacted = redacted.replace(pattern, "[key]");
    return redacted;
  }
}
