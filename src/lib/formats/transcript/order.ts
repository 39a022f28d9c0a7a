// Orders messages for formats that store them by ID, where key order is not significant.
import type { MessageTreeNode } from './tree';

const isReply = (node: MessageTreeNode) => Number(node.prompt === undefined);

/** Oldest first, and a prompt before a reply with the same timestamp. */
export const compareNodeTimes = (a: MessageTreeNode, b: MessageTreeNode): number =>
  (a.time ?? 0) - (b.time ?? 0) || isReply(a) - isReply(b);

/** Returns each of `roots` with its descendants, parents first. */
function collectSubtrees(roots: MessageTreeNode[], nodes: MessageTreeNode[]): MessageTreeNode[][] {
  const children = new Map<MessageTreeNode['parent'], MessageTreeNode[]>(nodes.map(({ id }) => [id, []]));
  for (const node of nodes) children.get(node.parent)?.push(node);
  return roots.map((root) => {
    const subtree = [root];
    for (const { id } of subtree) for (const child of children.get(id)!) subtree.push(child);
    return subtree;
  });
}

/**
 * If timestamps are missing or equal, orphan subtrees sort after rooted ones, and the one that contains `currentId`
 * sorts last.
 */
function sortWithOrphans(
  nodes: MessageTreeNode[],
  orphans: MessageTreeNode[],
  currentId?: string
): MessageTreeNode[] {
  const containsCurrent = (subtree: MessageTreeNode[]) => Number(subtree.some(({ id }) => id === currentId));
  const rootNodes = nodes.filter(({ parent }) => parent === null);
  const subtrees = collectSubtrees([...rootNodes, ...orphans], nodes);
  const orphanSubtrees = subtrees
    .splice(rootNodes.length)
    .sort((a, b) => containsCurrent(a) - containsCurrent(b));
  const times = new Map<MessageTreeNode['parent'], number>([[null, 0]]);
  for (const subtree of [...subtrees, ...orphanSubtrees]) {
    const start = subtree.find(({ time }) => time)?.time ?? Number.MAX_VALUE;
    for (const { id, parent, time } of subtree) times.set(id, time ?? times.get(parent) ?? start);
  }
  // Nodes that are in no subtree are in a cycle.
  const all = new Set([...subtrees.flat(), ...orphanSubtrees.flat(), ...nodes]);
  const getNodeTime = ({ id, time }: MessageTreeNode) => times.get(id) ?? time ?? 0;
  return [...all].sort((a, b) => getNodeTime(a) - getNodeTime(b));
}

/** Sorts oldest first, so that a message with a missing parent is attached to its chronological predecessor. */
export function sortNodesByTime(nodes: MessageTreeNode[], currentId?: string): MessageTreeNode[] {
  nodes.sort((a, b) => compareNodeTimes(a, b) || (a.id < b.id ? -1 : 1));
  const ids = new Set<MessageTreeNode['parent']>(nodes.map(({ id }) => id));
  const orphans = nodes.filter(({ parent }) => parent !== null && !ids.has(parent));
  return orphans.length ? sortWithOrphans(nodes, orphans, currentId) : nodes;
}
