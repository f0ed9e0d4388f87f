import { describe, expect, it } from 'vitest';
import { DAY } from '../../sandbox/clock.js';
import { cardCharge, openSandbox, orderIn, pixCharge } from './client.js';

describe('idempotency', () => {
  it.each([
    ['/payments/', 'orders', pixCharge, { coupon: 'OUTRO' }],
    ['/withdrawals/', 'withdrawals', () => ({ amount: '50.00' }), { amount: '51.00' }],
  ])('%s runs once for a key in 24 hours', async (path, table, bodyFor, change) => {
    const { send, account, signIn } = await openSandbox();
    const body = bodyFor(account);
    const before = account[table].length;
    expect((await send('POST', path, body)).status).toBe(400);

    const first = await send('POST', path, body, { key: 'k' });
    expect(first.status).toBe(201);
    expect(await send('POST', path, body, { key: 'k' })).toEqual(first);
    expect((await send('POST', path, { ...body, ...change }, { key: 'k' })).status).toBe(409);
    expect(account[table].length).toBe(before + 1);

    account.clock.advance(DAY);
    await signIn();
    expect((await send('POST', path, body, { key: 'k' })).body.id).not.toBe(first.body.id);
  });

  it('charges once when calls with one key race', async () => {
    const { send, account } = await openSandbox();
    const before = account.orders.length;
    await Promise.all(Array.from({ length: 10 }, () => send('POST', '/payments/', pixCharge(account), { key: 'k' })));
    expect(account.orders.length).toBe(before + 1);
  });

  it('is ignored elsewhere', async () => {
    const { send, get } = await openSandbox();
    for (const _ of [1, 2]) await send('POST', '/products/', { name: 'Duplicado', description: 'x' }, { key: 'k' });
    expect((await get('/products/?name=duplicado')).count).toBe(2);
  });
});

describe('charges', () => {
  it.each([
    ['tok_anything', 'paid'],
    ['tok_declined', 'declined'],
    ['tok_refused', 'refused'],
  ])('answers the card %s with 201 and %s', async (token, status) => {
    const { send, account } = await openSandbox();
    const reply = await send('POST', '/payments/', cardCharge(account, token), { key: 'k' });
    expect(reply).toMatchObject({ status: 201, body: { status, amount: '197.00', fees: '12.32' } });
  });

  it('has a Pix paid later, and records the delivery of the event', async () => {
    const { send, get, account, settle } = await openSandbox();
    const { body } = await send('POST', '/payments/', pixCharge(account), { key: 'k' });
    expect(body).toMatchObject({ status: 'waiting_payment', pix: { qrCode: expect.any(String) } });
    settle();
    expect((await get(`/orders/${body.id}/`)).status).toBe('paid');
    const [{ payload }] = (await get('/webhook/event_history/')).results;
    expect(payload).toMatchObject({ event: 'purchase_approved', data: { id: body.id } });
  });

  it('names each field that is missing or unknown', async () => {
    const { send, account } = await openSandbox();
    const { body } = await send('POST', '/payments/', { ...pixCharge(account), items: [{}], amount: 5 }, { key: 'k' });
    expect(body).toEqual({
      'items.0.offerId': ['Este campo é obrigatório.'],
      amount: ['Campo não suportado pelo contrato público.'],
    });
  });
});

describe('refunds', () => {
  it('holds the money, settles later and refuses a second refund', async () => {
    const { send, get, account, settle } = await openSandbox();
    const order = account.orders.findLast(({ status }) => status === 'paid');
    const net = order.amount - order.fees;
    const before = await get('/balance/');

    expect((await send('POST', `/orders/${order.id}/refund/`)).status).toBe(200);
    expect((await get(`/refunds/${order.id}/`)).status).toBe('in_settlement');
    const during = await get('/balance/');
    expect(before.available - during.available).toBeCloseTo(net);
    expect(during.refundBlocked - before.refundBlocked).toBeCloseTo(net);

    settle();
    expect((await get(`/orders/${order.id}/`)).status).toBe('refunded');
    const again = await send('POST', `/orders/${order.id}/refund/`);
    expect(again).toEqual({ status: 400, body: { detail: 'Pedido já reembolsado' } });
  });

  it('refuses an unpaid order and a blocked seller', async () => {
    const { send, account } = await openSandbox();
    const refund = async (status) => (await send('POST', `/orders/${orderIn(account, status).id}/refund/`)).body.detail;
    expect(await refund('waiting_payment')).toContain('não está paga');
    account.blocked = true;
    expect(await refund('paid')).toBe('Conta do produtor bloqueada.');
  });

  it('approves a request any number of times, unless it was withdrawn or the acquirer refuses', async () => {
    const { send, account } = await openSandbox();
    const approve = ({ id }) => send('POST', `/refunds/${id}/approve/`);
    const requested = orderIn(account, 'refund_requested');
    for (const _ of [1, 2]) expect((await approve(requested)).body.status).toBe('in_settlement');
    const withdrawn = [...account.refundRequests.keys()].find(({ status }) => status === 'paid');
    expect((await approve(withdrawn)).status).toBe(409);
    expect((await approve(orderIn(account, 'acquirer_error'))).status).toBe(400);
    expect((await approve(orderIn(account, 'paid'))).status).toBe(404);
  });
});

describe('withdrawals', () => {
  it.each([
    ['100.00', 'approved', 100],
    ['100.13', 'rejected', 0],
  ])('takes %s at once, and is later %s', async (amount, status, spent) => {
    const { send, get, settle } = await openSandbox();
    const { available } = await get('/balance/');
    const { body } = await send('POST', '/withdrawals/', { amount }, { key: 'k' });
    expect(body.status).toBe('pending');
    expect(available - (await get('/balance/')).available).toBeCloseTo(Number(amount));
    settle();
    expect((await get(`/withdrawals/${body.id}/`)).status).toBe(status);
    expect(available - (await get('/balance/')).available).toBeCloseTo(spent);
  });

  it('refuses more than is available', async () => {
    const { send } = await openSandbox();
    const reply = await send('POST', '/withdrawals/', { amount: '999999.00' }, { key: 'k' });
    expect(reply).toEqual({ status: 400, body: { detail: 'Saldo insuficiente.' } });
  });
});
