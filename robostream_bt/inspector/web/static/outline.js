// The shape of the tree, and which of its rows are shown. Nodes are known by their index, depth first.

const SMALL_TREE = 40; // nodes; such a tree is shown whole

export class Outline {
  /** Whether the user has opened or closed a node. It overrides all else. */
  folds = new Map();

  constructor(nodes) {
    this.nodes = nodes;
    this.indexes = new Map(nodes.map((node, index) => [node.path, index]));
    const above = [];
    this.parents = nodes.map((node, index) => {
      above[node.depth] = index;
      return above[node.depth - 1];
    });
    this.descendants = nodes.map(() => 0);
    nodes.forEach((_, index) => this.ancestors(index).forEach((parent) => this.descendants[parent]++));
  }

  ancestors(index) {
    const chain = [];
    for (let parent = this.parents[index]; parent !== undefined; parent = this.parents[parent])
      chain.push(parent);
    return chain;
  }

  matching(query) {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const fits = ({ name, id }) => words.every((word) => `${name} ${id}`.toLowerCase().includes(word));
    return words.length ? this.nodes.flatMap((node, index) => (fits(node) ? [index] : [])) : null;
  }

  /** Each node's {shown, open}: for the matches of a search, or else open along the way to those in focus. */
  rows(focus, matches) {
    const leading = new Set((matches ?? focus).flatMap((index) => this.ancestors(index)));
    const found = new Set(matches);
    const rows = [];
    this.nodes.forEach((node, index) => {
      const parent = rows[this.parents[index]];
      const byDefault = this.nodes.length <= SMALL_TREE || (!focus.length && node.kind !== "SubTree");
      rows.push(
        matches
          ? { shown: leading.has(index) || found.has(index), open: leading.has(index) }
          : {
              shown: !parent || (parent.shown && parent.open),
              open: this.folds.get(index) ?? (leading.has(index) || byDefault),
            },
      );
    });
    return rows;
  }
}

/** The node that the run is at: the one held before, or blamed, or else the first leaf that runs. */
export function activeNode({ tree, moment }) {
  const named = moment.end ? moment.end.node : moment.control?.at;
  const runs = (index) => moment.nodes[index]?.status === "RUNNING";
  const index = tree.findIndex((node, at) =>
    named ? node.path === named : runs(at) && !(tree[at + 1]?.depth > node.depth),
  );
  return index < 0 ? moment.nodes.findLastIndex((_, at) => runs(at)) : index;
}
