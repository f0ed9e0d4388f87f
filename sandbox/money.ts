/** Sums are made in cents. The wire has whole currency units, as numbers or as decimal strings. */
export const toCents = (amount: string | number): number => Math.round(Number(amount) * 100);

export const decimal = (cents: number): string => (cents / 100).toFixed(2);

export const total = (amounts: (string | number)[]): number =>
  amounts.reduce<number>((sum, amount) => sum + toCents(amount), 0);

/** What Cakto keeps of a sale, and how many days it holds the rest. */
export const RATES = {
  pix: { percentage: 0, fixed: 2.49, days: 1 },
  boleto: { percentage: 4.99, fixed: 2.49, days: 2 },
  credit_card: { percentage: 4.99, fixed: 2.49, days: 15 },
};

export function rateOf(paymentMethod: string): (typeof RATES)['pix'] {
  if (paymentMethod.startsWith('pix')) return RATES.pix;
  return paymentMethod === 'boleto' ? RATES.boleto : RATES.credit_card;
}

export function feeOn(cents: number, paymentMethod: string): number {
  const { percentage, fixed } = rateOf(paymentMethod);
  return Math.round((cents * percentage) / 100) + toCents(fixed);
}
