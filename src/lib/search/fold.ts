// The character tables are OpenCC's (https://github.com/BYVoid/OpenCC, Apache-2.0), as opencc-js ships them.
import hongKong from 'opencc-js/dict/HKVariants';
import toTraditional from 'opencc-js/dict/STCharacters';
import toSimplified from 'opencc-js/dict/TSCharacters';
import taiwan from 'opencc-js/dict/TWVariants';

export const HAN_VARIANTS = [toSimplified, toTraditional, taiwan, hongKong].join('|');

/**
 * Union-find parent links: every variant of a character resolves to the same root, even if one variant corresponds
 * to several characters.
 */
const variantParents = new Map<string, string>();

function getCanonicalVariant(character: string): string {
  const next = variantParents.get(character);
  return next ? getCanonicalVariant(next) : character;
}

for (const pair of HAN_VARIANTS.split('|')) {
  const [from, to] = pair.split(' ').map(getCanonicalVariant);
  if (from && to && from !== to) variantParents.set(from, to);
}

let variantsByCanonical: Map<string, string[]> | undefined;

/** Returns the other Chinese characters that fold to `character`. */
export const listHanVariants = (character: string): string[] =>
  (variantsByCanonical ??= Map.groupBy(variantParents.keys(), getCanonicalVariant)).get(character) ?? [];

/** Accents, Hebrew and Arabic vowel points, and variation selectors. Other marks change the letter. */
const OPTIONAL_MARK_PATTERN = /[\u0300-\u036f]|[\u05b0-\u05bd]|[\u064b-\u0652]|\p{Variation_Selector}/gu;
/** Punctuation left by decomposing compatibility characters such as ⑴. */
const PUNCTUATION_PATTERN = /[^\p{L}\p{N}\p{M}\p{So}+#]/gu;
const LETTER_REPLACEMENTS: Record<string, string> = {
  ø: 'o',
  ł: 'l',
  đ: 'd',
  æ: 'ae',
  œ: 'oe',
  ς: 'σ',
  ß: 'ss'
};

/** Normalizes the case, accents, character width and Chinese script variant of `word`. */
export function foldWord(word: string): string {
  if (/^\w+$/.test(word)) return word.toLowerCase();
  const unaccented = word.normalize('NFKD').toUpperCase().toLowerCase().replace(OPTIONAL_MARK_PATTERN, '');
  const letters = unaccented.normalize('NFC').replace(PUNCTUATION_PATTERN, '');
  return Array.from(letters, (letter) => LETTER_REPLACEMENTS[letter] ?? getCanonicalVariant(letter)).join('');
}
