// The numbers that C's strtod takes, for wasm/strtod.c.

const HEXADECIMAL = /^([+-]?)0x(?=\.?[\da-f])([\da-f]*)\.?([\da-f]*)(?:p([+-]?\d+))?/i;
const DECIMAL = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/i;
const WORD = /^([+-]?)(?:(inf(?:inity)?)|nan)/i;
const BITS_PER_HEX_DIGIT = 4;

const signOf = (mark = "") => (mark === "-" ? -1 : 1);

/** The number that the text starts with. Its length is 0 if there is none. */
export function leadingNumber(text: string): { value: number; length: number } {
  const hex = HEXADECIMAL.exec(text);
  if (hex) {
    const [{ length }, sign, whole, fraction = "", power = 0] = hex;
    const digits = Number(`0x${whole}${fraction}`);
    const scale = 2 ** (Number(power) - BITS_PER_HEX_DIGIT * fraction.length);
    return { value: signOf(sign) * (digits && digits * scale), length };
  }
  const decimal = DECIMAL.exec(text);
  if (decimal) return { value: Number(decimal[0]), length: decimal[0].length };
  const word = WORD.exec(text);
  if (!word) return { value: 0, length: 0 };
  return { value: word[2] ? signOf(word[1]) * Infinity : NaN, length: word[0].length };
}
