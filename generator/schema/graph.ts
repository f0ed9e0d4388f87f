export interface Component {
  members: string[];
  /** Its members reach themselves. */
  cyclic: boolean;
}

interface Visit {
  node: string;
  edges: string[];
  next: number;
  index: number;
  low: number;
  open: boolean;
}

/** Strongly connected components, each after those that it reaches. Tarjan's method, on a stack of its own. */
export function components(roots: Iterable<string>, edgesOf: (node: string) => Iterable<string>): Component[] {
  const found: Component[] = [];
  const visits = new Map<string, Visit>();
  const unassigned: Visit[] = [];
  const path: Visit[] = [];

  function enter(node: string): void {
    const visit = { node, edges: [...edgesOf(node)], next: 0, index: visits.size, low: visits.size, open: true };
    visits.set(node, visit);
    unassigned.push(visit);
    path.push(visit);
  }

  function leave(visit: Visit): void {
    path.pop();
    const parent = path.at(-1);
    if (parent) parent.low = Math.min(parent.low, visit.low);
    if (visit.low !== visit.index) return;
    const members = unassigned.splice(unassigned.lastIndexOf(visit));
    for (const member of members) member.open = false;
    const cyclic = members.length > 1 || visit.edges.includes(visit.node);
    found.push({ members: members.map(({ node }) => node), cyclic });
  }

  for (const root of roots) {
    if (!visits.has(root)) enter(root);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const edge = visit.edges[visit.next++];
      const target = edge === undefined ? undefined : visits.get(edge);
      if (edge === undefined) leave(visit);
      else if (!target) enter(edge);
      else if (target.open) visit.low = Math.min(visit.low, target.index);
    }
  }
  return found;
}
