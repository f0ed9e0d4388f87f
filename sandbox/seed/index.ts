import type { Account } from '../account.js';
import { addWithdrawal, review } from '../resources/withdrawals.js';
import { seedCatalog } from './catalog.js';
import { seedSales, seedSubscriptions } from './sales.js';

/** Fills an account through the same rules that requests follow. Every name and figure is made up. */
export function seedAccount(account: Account): void {
  const { single, recurring } = seedCatalog(account);
  seedSubscriptions(account, recurring);
  seedSales(account, single);

  for (const amount of ['500.00', '200.13']) review(account, addWithdrawal(account, amount));
  Object.assign(addWithdrawal(account, '80.00'), { status: 'blocked', reason: 'Saque retido para verificação.' });
  addWithdrawal(account, '150.00');

  for (const delivery of account.deliveries.slice(0, 2)) {
    Object.assign(delivery, { event_status: 500, response: 'Internal Server Error' });
  }
  for (const id of [1, 2, 3]) {
    account.invoices.push({ id, kind: 'standalone', canceled: false }, { id, kind: 'sale', canceled: false });
  }
}
