import { randomUUID } from 'node:crypto';
import { mockApi } from '../support/mock-api.js';

export const TOKEN = 'mock-bank-token';

const refused = (error) => ({ status: 422, body: { status: 422, errors: [error] } });

/**
 * Kobana and the bank behind it, in the shapes of Kobana's contracts. It has no idempotency, and nothing settles until
 * a test changes a record. `next` can make a POST lose its reply, `after` or `before` it takes effect.
 */
export async function mockBank() {
  const bank = { billets: [], pix: [], payments: [], automaticPix: [], recurrences: [], next: { lose: undefined } };

  function v1({ method, path, body }) {
    const [, id, action] = /^\/v1\/bank_billets(?:\/(\d+))?(\/cancel)?$/.exec(path) ?? [];
    if (method === 'POST') {
      bank.billets.push({ ...JSON.parse(body), id: bank.billets.length + 1, status: 'generating' });
      return { status: 201, body: bank.billets.at(-1) };
    }
    const billet = bank.billets[id - 1];
    if (!billet) return { status: 404 };
    if (!action) return { body: billet };
    if (billet.status === 'paid')
      return refused({ title: 'Boleto pago não admite cancelamento', code: 'unprocessable_content' });
    return { status: 204, body: '' };
  }

  const collections = [
    [/^\/v2\/charge\/pix(?:\/(.+))?$/, bank.pix],
    [/^\/v2\/payments(?:\/(.+))?$/, bank.payments],
    [/^\/v2\/charge\/automatic_pix\/(?:recurrences\/.+\/)?pix$/, bank.automaticPix],
    [/^\/v2\/charge\/automatic_pix\/recurrences(?:\/([^/]+))?$/, bank.recurrences],
  ];

  function v2({ method, path, query, body }) {
    const [route, records] = collections.find(([route]) => route.test(path));
    const [, uid] = route.exec(path);
    if (method === 'POST') {
      records.push({ ...JSON.parse(body), uid: randomUUID(), status: 'pending', registration_status: 'pending' });
      return { status: 201, body: { status: 201, data: records.at(-1) } };
    }
    if (uid) {
      const data = records.find((record) => record.uid === uid);
      return data ? { body: { status: 200, data } } : { status: 404 };
    }
    const { external_id } = Object.fromEntries(query);
    const data = records.filter((record) => !external_id || record.external_id === external_id);
    return { body: { status: 200, data, pagination: { page: 1, prev_url: null, next_url: null } } };
  }

  const api = await mockApi((request) => {
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return { status: 401 };
    const lose = request.method === 'POST' && bank.next.lose;
    if (lose) bank.next.lose = undefined;
    if (lose === 'before') return 'drop';
    const reply = request.path.startsWith('/v1/') ? v1(request) : v2(request);
    return lose ? 'drop' : reply;
  });
  return { ...api, ...bank, writes: () => api.requests.filter(({ method }) => method !== 'GET') };
}
