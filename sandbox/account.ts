import { Clock } from './clock.js';
import { Ids } from './ids.js';
import type * as records from './records.js';

/** One seller's account: all of the sandbox's state. */
export class Account {
  readonly clock = new Clock();
  readonly ids: Ids;
  /** How long acquirers, buyers and reviewers take to act. */
  readonly settleMs: number;
  /** A blocked seller cannot refund. */
  blocked = false;

  readonly products: records.Product[] = [];
  readonly offers: records.Offer[] = [];
  readonly checkouts: records.Checkout[] = [];
  readonly bumps: records.OrderBump[] = [];
  readonly customers: records.Customer[] = [];
  readonly orders: records.Order[] = [];
  /** The offer of each order, which the order itself does not show. */
  readonly offerOf = new Map<records.Order, records.Offer>();
  /** When each buyer's refund request is approved by default. An entry outlives a withdrawn request. */
  readonly refundRequests = new Map<records.Order, string>();
  readonly disputes: records.Dispute[] = [];
  readonly subscriptions: records.Subscription[] = [];
  readonly webhooks: records.Webhook[] = [];
  readonly deliveries: records.Delivery[] = [];
  readonly withdrawals: records.Withdrawal[] = [];
  readonly invoices: records.Invoice[] = [];
  installmentInterest: object = { active: false, installments: [] };

  constructor(seed: number, settleMs: number) {
    this.ids = new Ids(seed);
    this.settleMs = settleMs;
  }

  later(work: () => void): void {
    this.clock.after(this.settleMs, work);
  }
}
