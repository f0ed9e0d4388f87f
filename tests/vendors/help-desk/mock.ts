import { mockApi } from '../../support/mock-api.js';

/** The help desk of contract.yaml. It has no idempotency, and each read counts as a view. */
export async function mockHelpDesk(token) {
  const articles = new Map(
    [123, 124].map((id) => [id, { id, title: `Article ${id}`, content: 'Text.', categoryId: 12, views: 0 }]),
  );
  let lastId = 124;

  const api = await mockApi(({ method, path, headers, body }) => {
    if (headers.authorization !== `Bearer ${token}`) return { status: 401 };
    if (path === '/api/v1/knowledge/categories') return { body: [{ id: 12, name: 'Withdrawals' }] };
    if (path === '/api/v1/knowledge/articles' && method === 'POST') {
      articles.set(++lastId, { ...JSON.parse(body), id: lastId, views: 0 });
      return { status: 201, body: articles.get(lastId) };
    }
    const article = articles.get(Number(path.replace('/api/v1/knowledge/articles/', '')));
    if (!article) return { status: 404 };
    if (method === 'GET') return { body: Object.assign(article, { views: article.views + 1 }) };
    articles.delete(article.id);
    return { status: 204, body: '' };
  });
  return { ...api, articles };
}
