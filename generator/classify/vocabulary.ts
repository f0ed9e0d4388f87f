// The words that risk is inferred from, in English and Portuguese. Each pattern matches one unaccented word.
const words = (...patterns: string[]): RegExp =>
  new RegExp(`^(?:${patterns.join(' ').trim().split(/\s+/).join('|')})$`);

/** A Portuguese verb by its stem: the infinitive, the third person and the imperative. */
const conjugated = (stems: string): string => stems.replace(/\S+/g, '$&(?:ar|er|ir|a|e|i)');

/** Acts that cannot be undone. */
export const IRREVERSIBLE = words(
  `(delete|remove|destroy|purge|erase|wipe|drop|truncate|prune|discard|clear|revoke|cancel|void|terminate|close|expire
  kill|abort|reset|rotate|regenerate|invalidate|uninstall|deprovision|deregister|unregister|redact|anonymi[sz]e|flush
  ban|kick|reject|decline|finali[sz]e|merge|detach|protest|disconnect|deauthori[sz]e|overwrite|forget|shred|trash)s?`.replace(
    /\s+/g,
    '|',
  ),
  'deletion cancell?ations? revocations? terminations? erasure uncollectible del rm',
  conjugated(
    'cancel exclu apag remov delet revog encerr anul rescind protest descart destru limp expir rejeit recus negativ',
  ),
  'cancelamentos? exclusao exclusoes remocao revogacao encerramento anulacao rescisao protestos? negativacao baixas? baixar',
);

/** Words that move money, or commit to it, as a verb or as the thing that is created. */
export const MONEY = words(
  'pay pays (pre|re)?payments? pay(out|in)s? (re|sur)?charges? refunds? captures? transfers? withdraws? withdrawals?',
  'topups? cash(out|in|back)s? deposits? debits? donat(e|ions?) disburse(ments?)? remit(tances?)? settle(ments?)?',
  'revers(e|als?) chargebacks? purchases? buy sell sales? trades? wires? reimburse(ments?)? redeem redemptions?',
  'transactions? funds? payrolls? repay loans? spend',
  conjugated(
    'pag cobr estorn reembols transfer captur deposit debit credit liquid quit antecip resgat devolv repass compr vend',
  ),
  'sacar saca saques? pagamentos? cobrancas? estornos? reembolsos? transferencias? depositos? debitos? liquidacao quitacao',
  'antecipacao antecipacoes resgates? devolucao devolucoes repasses? recargas? transacao transacoes compras vendas pix ted',
);

/** These commit money only in an API, or on a path, that deals in it. */
export const COMMERCE = words(
  'orders? subscriptions? subscribe checkouts? credits? balances? authori[sz]e reauthori[sz]e authori[sz]ations? disputes?',
  'pedidos? assinaturas? assinar saldos?',
);

/** After a money word, these name something that only holds or describes money: `payment_methods`, `credit_card`. */
export const HOLDER = words(
  'methods? links? settings? configs? configurations? preferences? polic(y|ies) cards? accounts? domains? types?',
  'options? rules? templates? profiles? reports? categor(y|ies) reasons? terms? channels? providers? keys? recipients?',
  'metodos? formas? contas? chaves? configuracao configuracoes',
);

/** As the last step of a path, these leave money where it is. */
export const HARMLESS = words(
  'search list query preview previews calculate calculations? estimates? simulate simulations? validate lookup exports?',
  'notes? comments? tags? labels? metadata attachments? webhooks? tracks? trackers? reports?',
  'buscar? pesquisar? consultar? listar? simular simulacao validar? calcular exportar',
);

export const READS = words(
  '(get|list|read|retrieve|fetch|show|find|search|view|return|check|describe|lookup|query|download|count|preview)(e?s)?',
  'obter obtem informacoes detalhes ver',
  conjugated('list consult busc visualiz exib mostr retorn pesquis recuper verific'),
);

export const UPDATES = words(
  '(update|edit|set|change|rename|replace|patch|put|upsert)s? modif(y|ies)',
  conjugated('atualiz edit alter renome defin'),
);

/** Verbs that are no noun in a path, so that even a GET that ends with one acts. */
export const PLAIN_ACTS = words(
  'delete remove destroy purge erase wipe revoke cancel void terminate uninstall kill abort reset rotate regenerate',
  'invalidate unsubscribe logout signout create add update edit send resend pay withdraw approve reject enable disable',
  'activate deactivate restart reboot shutdown execute submit publish unpublish unlock',
  '(cancel|apag|delet|revog|encerr|pag|estorn|reembols|sac|cri|envi|reenvi|aprov|atualiz|ativ|desativ|protest|cobr)ar',
  'excluir remover transferir',
);

/** Verbs that do something anew each time. */
export const ACTS = words(
  `(create|add|new|append|insert|send|resend|submit|run|execute|trigger|invoke|start|issue|generate|increment|decrement
  upload|import|retry|dispatch|notify|invite|copy|duplicate|clone|post|confirm|approve|process|restart|toggle)s?`.replace(
    /\s+/g,
    '|',
  ),
  conjugated('cri adicion inclu envi reenvi execut emit ger inici import duplic confirm aprov process'),
);

/** Fields of a body that say how much, and to or from whom. */
export const AMOUNT_FIELD = /^(\w+_)?(amount|valor|quantia)(_\w+)?$|^cents$/;
export const COUNTERPARTY_FIELD =
  /^(destination|recipient|beneficiary|payee|receiver|creditor|debtor|to|iban|pix_key|chave_pix|destino|destinatario|favorecido|beneficiario)(_\w+)?$/;
