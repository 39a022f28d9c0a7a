declare module 'pdfjs-dist/legacy/build/pdf.worker.mjs';

declare module 'saxen' {
  type DecodeEntities = (text: string) => string;

  export class Parser {
    on(
      event: 'openTag',
      listener: (name: string, getAttributes: () => Record<string, string>, decode: DecodeEntities) => void
    ): void;
    on(event: 'text', listener: (text: string, decode: DecodeEntities) => void): void;
    on(event: 'cdata', listener: (text: string) => void): void;
    on(event: 'closeTag', listener: () => void): void;
    parse(xml: string): void;
  }
}
