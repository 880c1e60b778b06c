/** The expected `computeThrowsHash()`. If it changes, increment `ENGINE_VERSIONS` too. */
export const GOLDEN_HASH = "e58feb9ad07900b600e87143ecfb83231c4824e9ca692e124e578794b5dc5cde";
