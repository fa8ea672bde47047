import MarkdownIt, { type Token } from "markdown-it";
import { createElement, Fragment, type ReactNode } from "react";
import { Copy } from "./Copy";
import { PlainText } from "./PlainText";
import { inert } from "./text";

// Only the parser is used. No HTML is ever made from a text, so its tags can only be shown.
const parser = new MarkdownIt({ html: false, linkify: true, breaks: true });
// Or README.md would be a site in Moldova.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

/** More than this many pieces would hold up the page. */
const mostTokens = 10_000;

export function Markdown({ text }: { text: string }) {
  const tokens = parser.parse(inert(text), {});
  const count = tokens.reduce((sum, { children }) => sum + (children?.length ?? 1), 0);
  // The parser drops what is nested deeper than its limit.
  if (count > mostTokens || tokens.some(({ level }) => level >= 50)) return <PlainText text={text} />;
  return <div className="markdown">{build(tokens)}</div>;
}

/** Turns the parser's flat list into elements. Emphasis nests without limit, and a page cannot. */
function build(tokens: Token[]): ReactNode {
  const open: { token?: Token; children: ReactNode[] }[] = [{ children: [] }];
  let skipped = 0;
  for (const token of tokens) {
    if (token.nesting !== 0 && (skipped > 0 || (token.nesting === 1 && open.length > 60))) {
      skipped += token.nesting;
    } else if (token.nesting === 1) {
      open.push({ token, children: [] });
    } else {
      const closed = token.nesting === -1 ? open.pop() : undefined;
      const node = closed?.token ? branch(closed.token, closed.children) : leaf(token);
      const siblings = open.at(-1)?.children;
      siblings?.push(<Fragment key={siblings.length}>{node}</Fragment>);
    }
  }
  return open[0]?.children;
}

function branch(token: Token, children: ReactNode[]): ReactNode {
  if (token.hidden) return children;
  switch (token.type) {
    case "link_open":
      return <Address href={token.attrGet("href")}>{children}</Address>;
    case "heading_open":
      // Whatever its size, it is below the page's own headings.
      return <h3 className={token.tag}>{children}</h3>;
    case "ordered_list_open":
      return <ol start={Number(token.attrGet("start") ?? 1)}>{children}</ol>;
    case "table_open":
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table scrolls, by keyboard too.
        <div className="table" tabIndex={0}>
          <table>{children}</table>
        </div>
      );
    case "th_open":
    case "td_open":
      return createElement(token.tag, { "data-align": String(token.attrGet("style")).split(":")[1] }, children);
    default:
      return createElement(token.tag, null, children);
  }
}

function leaf(token: Token): ReactNode {
  switch (token.type) {
    case "inline":
      return build(token.children ?? []);
    case "softbreak":
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    case "code_inline":
      return <code>{token.content}</code>;
    case "fence":
    case "code_block":
      return (
        <div className="code">
          <div>
            <small className="one-line">{token.info}</small>
            <Copy text={token.content} what="the code" />
          </div>
          <pre>{token.content}</pre>
        </div>
      );
    case "image":
      return <Address href={token.attrGet("src")}>Image: {token.content || "no description"}</Address>;
    default:
      // An entity can spell a character that was taken out before.
      return inert(token.content);
  }
}

/** Only an address on the web is a link. Any other, such as a file's, is there to be read. */
function Address({ href, children }: { href: string | number | null; children: ReactNode }) {
  const address = String(href ?? "");
  if (!/^https?:\/\//i.test(address)) return <abbr title={address}>{children}</abbr>;
  return (
    <a href={address} title={address} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}
