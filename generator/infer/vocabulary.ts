// The words that risk is inferred from, in English and Portuguese. Each pattern matches one unaccented word.
const words = (...lists: string[]): RegExp => new RegExp(`^(?:${lists.join(' ').split(' ').join('|')})$`);

const inflect = (stems: string, endings: string): string => `(?:${stems.replaceAll(' ', '|')})(?:${endings})`;

/** As in "delete" and "deletes". */
const english = (verbs: string): string => inflect(verbs, '|s|es');

/** By stem, as in "cancelar" and "cancela", less the English words that this would spell. */
const portuguese = (stems: string): string => `(?!pager?$|quite$|cobra$)${inflect(stems, 'ar|er|ir|a|e|i')}`;

/** Two words that name a harmless thing, though one of them alone would alarm. */
export const HARMLESS_PAIRS = words(
  'merge_(requests?|fields?|tags?|queues?) reverse_(dns|proxy|geocod\\w+|lookups?) redeem_token drop_(down|off)s?',
  '(events?|webhooks?|push|messages?|notifications?|threads?|topics?|newsletters?)_subscriptions? clear_text',
  'authori[sz]ation_(codes?|servers?|urls?) (circuit|cable|l2vpn|tunnel|ssl|tls)_terminations? permission_overwrites?',
  '(packet|screen|lead|image)_captures? sales_(tax|taxes|reps?|channels?)',
);

/** Acts that cannot be undone. */
export const IRREVERSIBLE = words(
  english('delete remove destroy purge erase wipe drop truncate prune discard clear flush shred trash forget redact'),
  english('revoke cancel void terminate close expire kill abort reject decline protest finali[sz]e merge unmerge'),
  english('reset rotate regen regenerate invalidate overwrite rollback revert anonymi[sz]e ban detach disconnect'),
  english('uninstall deprovision deregister unregister deauthori[sz]e unsubscribe'),
  english('obliterate expunge evict reimage reinstall decommission'),
  'deletions? cancell?ations? revocations? terminations? erasures? uncollectible kick del rm',
  portuguese('cancel exclu apag remov delet revog encerr anul rescind protest descart destru limp expir rejeit recus'),
  'cancelamentos? exclus(ao|oes) remocao revogacao encerramento anulacao rescisao protestos? negativa(r|cao) baixas?',
);

export const FINAL_STATE = words(
  'cancell?ed closed deleted expired revoked terminated void(ed)? refunded (cancelad|encerrad|excluid|estornad)[oa]',
);

/** Words that move money, as a verb or as the thing that is created. */
export const MONEY = words(
  'pays? (pre|re)?payments? pay(out|in)s? (re|sur)?charges? refunds? captures? transfers? withdraw(al)?s? topups?',
  'cash(out|in|back)s? deposits? debits? donat(e|ions?) disburse(ments?)? remit(tances?)? settle(ments?)? repay',
  'revers(e|als?) chargebacks? purchases? buy sell sales? trades? wires? reimburse(ments?)? redeem redemptions?',
  'transactions? fund(s|ing)? payrolls? loans? money writeoffs? creditmemos? standingorders?',
  portuguese('pag cobr estorn reembols transfer captur deposit debit liquid quit antecip resgat devolv repass compr'),
  'sacar saca saques? pagamentos? cobrancas? estornos? reembolsos? transferencias? depositos? debitos? liquidacao',
  'antecipac(ao|oes) resgates? devoluc(ao|oes) repasses? recargas? transac(ao|oes) compras vendas? quitacao pix ted',
  'creditar vender',
);

/** These commit money only in an API that deals in it. */
export const COMMERCE = words(
  'subscriptions? subscribe checkouts? credits? balances? (re)?authori[sz]e authori[sz]ations? disputes? collect',
  'present swipe mandates? assinaturas? assinar saldos? creditos?',
);

/** These move money when the request has an amount. */
export const WITH_AMOUNT = words(
  'send swaps? exchanges? convert conversions? (un)?stake mint burn bids? bets? tips? invest(ments?)? load reload',
  'enviar apostas? investir investimentos? aplicar aplicac(ao|oes)',
);

/** Putting one of these back overwrites what came after it. */
export const BACKUP = words('snapshots? backups? checkpoints?');

/** A draft, until it is given a means of payment or is accepted. */
export const ORDER = words('orders? invoices? quotes? bills? carts? pedidos? faturas?');
/** On an exchange, an order binds as soon as it is placed or changed. */
export const MARKET = words('trades trading tickers? marketdata orderbooks? securities brokerage candles klines');
export const MARKET_ORDER = words('orders? ordens ordem');
/** In an API that moves money, its items are payments, which leave when it is accepted. */
export const BATCH = words('batch(es)? lotes?');
export const ACCEPTS = words('accept confirm complete place execute submit publish', portuguese('aceit confirm fech'));

/** Beside a money word, these name something that only holds or describes money: `payment_methods`, `Apple Pay`. */
export const HOLDER = words(
  'methods? links? settings? configs? configurations? preferences? polic(y|ies) cards? accounts? domains? types?',
  'options? rules? templates? profiles? reports? categor(y|ies) reasons? terms? channels? providers? keys? recipients?',
  'alerts? limits? instructions? pal apple google samsung metodos? formas? contas? carteiras? chaves? configurac(ao|oes)',
);

/** As the last step of a path, these leave money where it is. */
export const HARMLESS = words(
  'search list quer(y|ies) previews? calculate calculations? estimates? simulate simulations? validate lookup exports?',
  'notes? comments? tags? labels? metadata attachments? webhooks? tracks? trackers? reports? pdfs? history',
  'buscar? pesquisar? consultar? listar? simular simulacao validar? calcular exportar',
);

export const READS = words(
  english('get list read retrieve fetch show find search view return check describe lookup download count preview'),
  portuguese('list consult busc visualiz exib mostr retorn pesquis recuper verific'),
  'query obter obtem informacoes detalhes ver',
);

export const UPDATES = words(
  english('update edit set change rename replace patch put upsert'),
  portuguese('atualiz edit alter renome defin'),
  'modif(y|ies)',
);

/** Verbs that are no noun in a path, so that even a GET that ends with one acts. */
export const PLAIN_ACTS = words(
  'delete remove destroy purge erase wipe revoke cancel void terminate uninstall kill abort reset rotate regen regenerate',
  'invalidate unsubscribe logout signout create add update edit send resend pay withdraw approve reject enable disable',
  'activate deactivate restart reboot shutdown execute submit publish unpublish unlock excluir remover transferir',
  inflect('cancel apag delet revog encerr pag estorn reembols sac cri envi reenvi aprov atualiz ativ desativ', 'ar'),
  'protestar cobrar append insert',
);

/** Verbs that act when a summary gives them an object: "Open a view", but not "Open issues". */
export const TRANSITIVE_ACTS = words(
  english('open push exchange start stop trigger set mark invite accept confirm share copy move restore save'),
);

/** Verbs that do something anew each time. */
export const ACTS = words(
  english('create add new append insert send resend submit run execute trigger invoke start issue generate increment'),
  english('decrement upload import retry dispatch notify invite copy duplicate clone confirm approve process restart'),
  portuguese('cri adicion inclu envi reenvi execut emit ger inici import duplic confirm aprov process'),
  'toggle',
);

// Fields of a body, in snake case.
/** Its value chooses what the operation does. */
export const ACTION_FIELD = /^(action|operation|command|acao|operacao)$/i;
export const STATE_FIELD = /^(status|state|situacao)$/i;
export const AMOUNT_FIELD = /^(\w+_)?(amount|valor|quantia|cents)(_\w+)?$/;
export const RECIPIENT_FIELD =
  /^(destination|to|destino)(_(account|wallet|address))?(_u?id)?$|^(recipient|beneficiary|payee|receiver|creditor|iban|destinatario|favorecido)(_u?id)?$/;
export const PAYMENT_FIELD = /^((default_)?payment(_\w+)?|card(_\w+)?|cartao|(forma|metodo)_(de_)?pagamento|side)$/;
export const MARKET_FIELD =
  /^(symbol|ticker|isin|conid|instrument(_id)?|(limit|stop)_price|time_in_force|tif|leverage)$/;
/** Changing one of these may change what is owed, or when. */
export const TERMS_FIELD = /^(status|state|situacao|items|phases|plan|price|quantity|value|total|schedule\w*)(_id)?$/;
