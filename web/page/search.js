/* Finding a name without knowing how to type it. */

/** Letters that Unicode does not split into a plain letter and an accent. */
const PLAIN_LETTERS = new Map(Object.entries({
  ß: "ss", æ: "ae", œ: "oe", þ: "th", ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ς: "σ",
}));

/** @param {string} text */
function folded(text) {
  const letters = [...text.normalize("NFKD").toLowerCase().replace(/\p{Mn}/gu, "")];
  return letters.map((letter) => PLAIN_LETTERS.get(letter) ?? letter).join("");
}

/** Ignores case and accents. @param {string} name @param {string} search */
export function nameMatches(name, search) {
  return folded(name).includes(folded(search).trim());
}
