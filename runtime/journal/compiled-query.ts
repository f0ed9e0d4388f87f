import { type Compilable, type Kysely, type RawBuilder, sql } from 'kysely';
import type { Statement, Transaction } from './store.js';
import type { Tables } from './tables.js';

type Slots<Values> = { [Name in keyof Values]: RawBuilder<Values[Name]> };
type Build<Values, Row> = (db: Kysely<Tables>, slots: Slots<Values>) => Compilable<Row>;

/** Each slot compiles to a parameter that holds the slot's name. */
const slots = new Proxy({}, { get: (_target, name) => sql.val({ slot: name }) });

const isSlot = (parameter: unknown): parameter is { slot: string } =>
  typeof parameter === 'object' && parameter !== null;

/** Building a query costs more than running it, so each is built once for a store and then only bound. */
function binder<Values>(build: Build<Values, unknown>): (tx: Transaction, values: Values) => Statement {
  const compiled = new WeakMap<Kysely<Tables>, Statement>();
  return ({ builder }, values) => {
    let statement = compiled.get(builder);
    if (!statement) {
      statement = build(builder, slots as Slots<Values>).compile();
      compiled.set(builder, statement);
    }
    const parameters = statement.parameters.map((item) => (isSlot(item) ? values[item.slot as keyof Values] : item));
    return { sql: statement.sql, parameters };
  };
}

export function query<Values, Row>(build: Build<Values, Row>): (tx: Transaction, values: Values) => Promise<Row[]> {
  const bind = binder(build);
  return (tx, values) => tx.rows<Row>(bind(tx, values));
}

/** Like `query`, for a statement that gives the number of rows changed. */
export function command<Values>(build: Build<Values, unknown>): (tx: Transaction, values: Values) => Promise<number> {
  const bind = binder(build);
  return (tx, values) => tx.run(bind(tx, values));
}

export const pick = <From, Name extends keyof From>(from: From, names: readonly Name[]): Pick<From, Name> =>
  Object.fromEntries(names.map((name) => [name, from[name]])) as Pick<From, Name>;
