import type { Host } from './hosts.js';
import type { Boundary, Plan } from './plan.js';

/** What happened to one write, as seen from outside the hosts. */
export class Story {
  readonly plan: Plan;
  requests = 0;
  effects = 0;
  /** Effects made before the person had said yes. */
  unapproved = 0;
  approved = false;
  calls = 0;
  killed = false;
  /** The host that was last given the write. */
  host?: Host;

  constructor(plan: Plan) {
    this.plan = plan;
  }

  /** Kills the write's host if this is the place for it, and says whether it did. */
  reach(boundary: Boundary): boolean {
    if (this.killed || this.plan.kill !== boundary) return false;
    this.killed = this.host?.kill() ?? false;
    return this.killed;
  }
}
