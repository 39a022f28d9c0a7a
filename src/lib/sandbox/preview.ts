// Prepares an HTML or SVG code block for display in an isolated frame.

/** A page can open connections through these, and no CSP directive that browsers enforce covers them. */
const UNGOVERNED_MARKUP_PATTERN = /<link(?=[\s/>])|\bsrcdoc(?=\s*=)/gi;

/** Runs before the page's own scripts. It is the fallback where `Connection-Allowlist` is not enforced, and no guarantee. */
const PRELUDE = `<script>
  for (const name of Object.getOwnPropertyNames(self)) if (/^(webkit)?RTC/.test(name)) delete self[name];
  delete HTMLIFrameElement.prototype.srcdoc;
</script>`;

const SVG_STYLE =
  '<style>html, body { height: 100%; margin: 0 } body { display: flex; align-items: center; justify-content: center } body > svg { max-width: 100%; max-height: 100% }</style>';

export function createPreviewHtml(source: string, language: 'html' | 'svg'): string {
  const markup = source.replace(UNGOVERNED_MARKUP_PATTERN, (match) =>
    match.startsWith('<') ? '<meta' : 'data-removed'
  );
  return PRELUDE + (language === 'svg' ? SVG_STYLE : '') + markup;
}
