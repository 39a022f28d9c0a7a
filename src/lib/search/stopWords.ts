import { tokenizeText } from './tokenizer';

/** Folds each word as the tokenizer does, so a Chinese word covers both scripts. */
const createWordSet = (words: string) => new Set(words.trim().split(/\s+/).map(getWordKey));

function getWordKey(text: string): string {
  return tokenizeText(text)
    .map(({ token }) => token)
    .join(' ');
}

const QUESTION_WORDS = createWordSet('how what when where which who whom whose why');

const STOP_WORDS = QUESTION_WORDS.union(
  createWordSet(`
    a an the this that these those some any each both few more most other such own same all
    i me my myself we us our ours ourselves you your yours yourself he him his himself she her hers herself
    it its itself they them their theirs themselves
    am is are was were be been being do does did doing have has had having
    can could may might must shall should will would
    i'm i've i'd i'll we've we're you're don't doesn't didn't isn't aren't wasn't can't won't couldn't
    about above after against as at before below between by down during for from in into of off on out over through
    to under until up with and but or nor if because so than then while also again just only once too very not no
    here there
    的 了 嗎 呢 吧 啊 是 在 和 與 或 及 把 被 給 對 從 到 就 都 也 還 又 很 會 要 能 有 個 過 著 得 之 這 那 哪 誰
    我 你 他 她 它 我們 你們 他們 我的 你的 這個 那個 這些 那些 一個 一下 哪個 哪些 哪裡 什麼 甚麼 為什麼 為何 怎麼 怎樣 怎麼樣 怎麼辦
    如何 是否 是不是 有沒有 可以 應該 請 請問 關於 之前 以前 上次 時候
    の は が を に で と も へ か`)
);

/** Whether `text` is a function word, which says nothing about the topic of a sentence. */
export const isStopWord = (text: string): boolean => STOP_WORDS.has(getWordKey(text));

export const isQuestionWord = (text: string): boolean => QUESTION_WORDS.has(getWordKey(text));

const REQUEST_WORDS = createWordSet(`
  please thanks thank hi hello hey ok okay yes sure now help need want like let let's try tell show give explain
  describe write make get use using used add fix change continue go know think see look something thing things way
  幫 幫我 幫忙 麻煩 謝謝 你好 想 需要 告訴 解釋 說明 寫 用 使用 做 繼續 現在 一些 問題`);

/** Whether `text` is a word that people use to ask for anything, whatever the topic. */
export const isRequestWord = (text: string): boolean => REQUEST_WORDS.has(getWordKey(text));

const RECALL_WORDS = createWordSet(`
  say says said talk talked talking discuss discussed mention mentions mentioned ask asked told remember
  recent recently ago ever kind kinds type types sort many much likely wants wanted got made makes
  討論 提到 提過 說過 聊過 記得 最近`);

/** Whether `text` more often frames a question than names its topic, as in "what kind of cache did we discuss". */
export const isFramingWord = (text: string): boolean =>
  isRequestWord(text) || RECALL_WORDS.has(getWordKey(text));
