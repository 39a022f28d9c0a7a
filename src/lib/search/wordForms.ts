// Generates the other forms of a word at query time, so that the index stores words as written and phrases stay exact.
import irregularVerbs from 'english-verbs-irregular/dist/verbs.json';
import { stem } from 'porter2';
import { isStopWord } from './stopWords';

type WordPredicate = (word: string) => boolean;

const INFLECTION_SUFFIXES = ['', 'e', 's', 'es', 'ed', 'ing'];
/** Endings that the Porter2 stemmer removes. */
const SUFFIXES = [
  ...INFLECTION_SUFFIXES,
  ...`y ies ied ying ings ly ely ily ally ingly edly er ers al als ic ics ical ically ion ions ional ation ations ate ates
    ated ating ator ators ment ments ement ements ness iness ful fully ive ives ively ivity ity ities able ably ability
    ible ibility ance ances ancy ence ences ency ant ants ent ents ently ous ously ism ize izes ized izing izer ization
    izations ative atives ational fulness ility ilities ality alities`.split(/\s+/)
];

const MIN_STEMMED_LENGTH = 3;
const MIN_CORRECTED_LENGTH = 4;
const MAX_WORD_LENGTH = 24;
const ALPHABET = 'abcdefghijklmnopqrstuvwxyz';

const IRREGULAR_FORMS = new Map(Object.entries(irregularVerbs).map(([verb, forms]) => [verb, forms.flat()]));
const IRREGULAR_BASES = new Map(
  [...IRREGULAR_FORMS].flatMap(([verb, forms]) =>
    forms.filter((form) => !IRREGULAR_FORMS.has(form)).map((form) => [form, verb])
  )
);
const IRREGULAR_FORMS_BY_STEM = new Map([...IRREGULAR_FORMS].map(([verb, forms]) => [stem(verb), forms]));

const isEnglishWord = (word: string) =>
  word.length >= MIN_STEMMED_LENGTH && word.length <= MAX_WORD_LENGTH && /^[a-z]+$/.test(word);

function listWordsWithStem(word: string, isIndexed: WordPredicate): string[] {
  const wordStem = stem(word);
  // A suffix can replace the stem's last letter, as in "expiry", or double it, as in "running". It can also follow
  // another suffix that `word` has, as in "engineers".
  const roots = [wordStem.slice(0, -1), wordStem, wordStem + wordStem.at(-1)];
  for (let length = wordStem.length + 1; length <= word.length; length++) roots.push(word.slice(0, length));
  return roots
    .flatMap((root) => SUFFIXES.map((suffix) => root + suffix))
    .filter((form) => isIndexed(form) && stem(form) === wordStem)
    .concat(IRREGULAR_FORMS_BY_STEM.get(wordStem)?.filter(isIndexed) ?? []);
}

/** Returns the words other than `word` that satisfy `isIndexed` and have its English stem or are forms of its verb. */
export function findWordForms(word: string, isIndexed: WordPredicate): string[] {
  if (!isEnglishWord(word)) return [];
  const bases = new Set([word, IRREGULAR_BASES.get(word) ?? word]);
  const forms = new Set([...bases].flatMap((base) => listWordsWithStem(base, isIndexed)));
  forms.delete(word);
  return [...forms];
}

const MIN_ABBREVIATION_LENGTH = 3;

/**
 * Returns the longest start of `word` that satisfies `isIndexed` and is not one of its forms, such as "config" for
 * "configuration". At least two letters are removed.
 */
export function findAbbreviation(word: string, isIndexed: WordPredicate): string | undefined {
  if (!isEnglishWord(word)) return;
  for (let length = word.length - 2; length >= MIN_ABBREVIATION_LENGTH; length--) {
    const start = word.slice(0, length);
    if (isIndexed(start) && stem(start) !== stem(word) && !isStopWord(start)) return start;
  }
}

/** Returns the strings that one insertion, deletion, substitution or transposition turns `word` into. */
function listSingleEdits(word: string): Set<string> {
  const letters = new Set(ALPHABET + word);
  const edits = new Set<string>();
  for (let index = 0; index <= word.length; index++) {
    const [head, tail] = [word.slice(0, index), word.slice(index)];
    edits.add(head + tail.slice(1)).add(head + tail.charAt(1) + tail.charAt(0) + tail.slice(2));
    for (const letter of letters) edits.add(head + letter + tail).add(head + letter + tail.slice(1));
  }
  edits.delete(word);
  return edits;
}

/** Returns the words that satisfy `isIndexed` and are one edit from `word`, and their inflections. */
export function findCorrections(word: string, isIndexed: WordPredicate): string[] {
  if (
    word.length < MIN_CORRECTED_LENGTH ||
    word.length > MAX_WORD_LENGTH ||
    !/^[\p{L}&&[\0-\uffff]]+$/v.test(word)
  )
    return [];
  const corrections = new Set<string>();
  for (const edit of listSingleEdits(word)) {
    if (isIndexed(edit)) corrections.add(edit);
    // The shortest words are one edit from too many others.
    if (edit.length <= MIN_CORRECTED_LENGTH || !isEnglishWord(edit)) continue;
    const editStem = stem(edit);
    for (const suffix of INFLECTION_SUFFIXES)
      if (isIndexed(editStem + suffix) && stem(editStem + suffix) === editStem)
        corrections.add(editStem + suffix);
  }
  return [...corrections];
}
