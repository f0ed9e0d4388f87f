// The words that risk is inferred from, in English and Portuguese. Each list matches one unaccented word.
import { memoise } from '../memoise.js';

export type Words = (word: string) => boolean;

function words(...lists: string[]): Words {
  const pattern = new RegExp(`^(?:${lists.join(' ').replaceAll(' ', '|')})$`);
  return memoise((word) => pattern.test(word));
}

const inflect = (stems: string, endings: string): string => `(?:${stems.replaceAll(' ', '|')})(?:${endings})`;

/** As in "delete" and "deletes", or "key" and "keys". */
const en = (stems: string): string => inflect(stems, '|s|es');

/** Verbs by stem, as in "cancelar" and "cancela", less the English words that this would spell. */
const pt = (stems: string): string =>
  `(?!(?:pager?|quite|cobra|liste|libera|envie|edite|ative|executer|importer)$)${inflect(stems, 'ar|er|ir|a|e|i')}`;

/** Two words that are read as one: a phrasal verb, or a harmless thing of which one word alone would alarm. */
export const PAIRS = words(
  'merge_(requests?|fields?|tags?|queues?|patch) pull_requests? reverse_(dns|proxy|geocod\\w+|lookups?) drop_(down|off)s?',
  '(events?|push|messages?|notifications?|threads?|topics?|newsletters?|issues?)_subscriptions? clear_text key_values?',
  'authori[sz]ation_codes? (circuit|cable|l2vpn|tunnel|ssl|tls)_terminations? (packet|screen|lead|image)_captures?',
  'sales_(tax|taxes|reps?|channels?) credit_cards? (sort|display)_orders? (qr|bar|postal|zip|post|country)_codes?',
  '(power|turn|switch|shut)s?_(on|off|down|cycle) (log|sign|check)s?_(in|out|up|off) (set|clean|top|look|back)s?_up',
  'tears?_down rolls?_(back|out) (allow|deny|block|white|black|safe)_lists? (service|sub)_(accounts?|users?) web_hooks?',
  'login_links? push_mirrors? feature_flags? (env|environment)_(vars?|variables?) scheduled_(tasks?|jobs?) user_groups? two_factor check_(runs?|suites?) text_to credit_notes? debit_notes?',
  '(insurance|escalation|paging|shipping|return|fulfill?ment|warranty|travel|leave|charging|storage)_polic(y|ies)',
  '(board|family|cast|crew)_members? (business|contact|recipe|report|score)_cards? (work|employment)_(contracts?|orders?)',
);

// What an operation does.

export const READS = words(
  en(
    'get list retrieve fetch show find search view return describe lookup look_up looks_up download count preview read',
  ),
  en('browse inspect suggest autocomplete filter explain'),
  pt('list consult busc visualiz exib mostr retorn pesquis recuper'),
  'quer(y|ies) displays obtiene devuelve obter obtem informacoes detalhes ver exists',
);

/** These give an answer from what they are sent, and keep nothing. */
export const COMPUTES = words(
  en('calculate compute estimate predict detect recogni[sz]e analy[sz]e categori[sz]ation infer geocode geolocate'),
  en('compare parse validate lint summari[sz]e determine forecast transliterate romani[sz]e'),
  'classif(y|ies) calcular? simular simulacao validar?',
);

/** These do the same in an API that keeps no records. Elsewhere they may start a job or change a state. */
export const MAY_COMPUTE = words(
  en('convert extract translate transcribe render generate check test evaluate enrich categori[sz]e score rank match'),
  en('transform format encode decode compress resize crop split combine compile scan rewrite optimi[sz]e map unpack'),
  en('encrypt decrypt clean cleanse normali[sz]e hash watermark answer enhance fill'),
  en('concatenate assess locate'),
  'mapping correction',
  'identif(y|ies) verif(y|ies) analysis validation detection recognition conversion extraction prediction',
  'classification calculation sentiment ocr text_to',
);

export const CREATES = words(
  en('create add new append insert upload save store record register post write draft log track make generate'),
  en('clone duplicate fork compose propose supply provide collect define init initiali[sz]e ingest'),
  pt('cri adicion inclu cadastr registr salv ger duplic'),
  'cop(y|ies) nov[oa]',
);

export const UPDATES = words(
  en(
    'update edit set change rename replace patch put upsert adjust customi[sz]e configure increment decrement fix correct',
  ),
  pt('atualiz edit alter renome defin'),
  'modif(y|ies) specif(y|ies)',
);

/** Acts that do little, whatever they are done to. */
export const MILD_ACTS = words(
  en('(un)?(star|like|follow|favou?rite|bookmark|pin|watch|tag|label|flag|mute|snooze|mark|vote) upvote downvote'),
  en('(log|sign)_?out react comment rate annotate reorder sort ping acknowledge dismiss export refresh reopen report'),
  en('play seek shuffle speak retweet repost reblog retest rescan checkin checks?_in reindex snapshot backup'),
  'repl(y|ies) comentar marcar exportar',
);

/** Acts that only arrange things, unless the thing is a system, code or a commitment. */
export const ARRANGES = words(
  en('(re|un)?(resolve|assign|schedule|hide|submit|complete|request|discover) move open attach link associate'),
  en('finish sync synchroni[sz]e start begin initiate (en)?queue join (un)?subscribe toggle pair reroute'),
  en('import restore unarchive untrash postpone skip enable activate resume'),
);

/** These say only that something begins, and their object says what: "Request a shutdown". */
export const BEGINS = words(en('start begin initiate request submit schedule (en)?queue perform'));

/** Acts that are mild only when they are done to a light thing, such as an issue. */
export const LIGHT_ACTS = words(en('close archive stop pause (un)?lock leave publish forward undo'));

/** Acts that are mild only when they are done to a thing that is as soon put back. */
export const CLEARS = words(en('remove clear flush invalidate unset'));
export const DISPOSABLE = words(en('cache tag label reaction like star favou?rite bookmark follower watcher'));

/** To import or restore one of these overwrites what came after it. */
export const BACKUPS = words(en('snapshot backup checkpoint dump revision version state setting config configuration'));

/** To run one of these changes nothing that was there. */
export const CHECKS = words(
  en('search scan test check report review refresh sync event insight'),
  'analys[ie]s discovery verification synchroni[sz]ation crawl',
);

/** Acts that put a thing into force. What follows from that, the contract does not say. */
export const COMMITS = words(
  en('confirm accept apply release process renew sign commit book place fulfill? retry block'),
  pt('confirm aceit ativ process renov assin emit'),
);

export const SENDS = words(en('send resend text email redeliver'), pt('envi reenvi'), 'notif(y|ies)');

/** Acts that cannot be undone. */
export const LOSES = words(
  en('delete remove destroy purge erase wipe drop truncate prune discard clear flush shred trash forget redact'),
  en('cancel void terminate close expire abort reject decline protest finali[sz]e merge unmerge empty unlink'),
  en('reset invalidate overwrite rollback rolls?_back revert anonymi[sz]e detach cleanup cleans?_up undo'),
  en('obliterate expunge evict reimage reinstall rebuild decommission migrate abandon unset swap'),
  'deletions? cancell?ations? terminations? erasures? removals? migrations? uncollectible del rm',
  pt('cancel exclu apag remov delet encerr anul rescind protest descart destru limp expir rejeit recus'),
  'cancelamentos? exclus(ao|oes) remocao encerramento anulacao rescisao protestos? negativa(r|cao) baixas?',
);

export const STOPS = words(
  en('stop halt shutdown restart reboot kill pause suspend disable deactivate (un)?seal drain freeze disconnect'),
  en('uninstall deprovision deregister unregister unpublish undeploy failover resize scale upgrade downgrade retire'),
  '(power|turn|switch|shut)s?_(off|down|cycle) poweroff tears?_down teardown maintenance hibernate hangup offline',
  pt('paus suspend desativ deslig reinici inativ'),
);

export const GRANTS = words(
  en('grant revoke (un)?ban (un)?share invite (de)?authori[sz]e impersonate promote demote elevate kick unblock'),
  en('rotate regen regenerate rekey unsuspend unlock publish approve delegate'),
  pt('revog conced convid compartilh bloque desbloque aprov autoriz'),
  'revocations? revogacao',
);

export const RUNS = words(
  en('run rerun exec execute invoke eval deploy redeploy install provision trigger dispatch launch'),
  pt('execut'),
);

/** Verbs that are no noun in a path, so that even a GET that ends with one acts. */
export const PLAIN_ACTS = words(
  'delete remove destroy purge erase wipe revoke cancel void terminate uninstall kill abort reset rotate regen regenerate',
  'invalidate unsubscribe logout signout (log|sign)_(out|off) create add update edit send resend pay withdraw approve',
  'reject enable disable activate deactivate restart reboot shutdown execute submit publish unpublish unlock suspend',
  'append insert set rename deploy excluir remover transferir protestar cobrar',
  inflect('cancel apag delet revog encerr pag estorn reembols sac cri envi reenvi aprov atualiz ativ desativ', 'ar'),
);

// What it does it to.

/** Notes on a record and the like. Whatever the record is, writing one of these leaves it as it was. */
export const ANNOTATIONS = words(
  en('comment note tag label reaction like star favou?rite bookmark attachment avatar logo icon image photo picture'),
  en('thumbnail description title annotation rating vote feedback topic tracker report export pdf draft preview'),
  'categor(y|ies) repl(y|ies) metadata history comentarios? notas? etiquetas? anexos?',
);

/** Things of everyday work, which a mistake does not harm for long. */
export const LIGHT = words(
  en('issue task ticket todo review conversation thread notification milestone reminder message discussion'),
  en('pull_request merge_request pull incident alert checklist lead stopwatch timer playlist upload chat'),
  en('player playback recording'),
  'tarefas? chamados? mensage(m|ns)',
);

/** To write one is to say who may do what. */
export const ACCESS = words(
  en('password passwd passphrase credential secret token key apikey keypair permission privilege role acl grant scope'),
  en('certificate cert whitelist allowlist blacklist blocklist denylist (allow|deny|block|white|black|safe)_list'),
  en('firewall collaborator administrator owner ownership invitation invite share entitlement protection'),
  en('(service|sub)_(account|user) licensee restriction delegate consent ban authenticator feature_flag'),
  'polic(y|ies) access security iam rbac sso saml ldap oidc oauth2? scim mfa 2fa totp two_factor sharing visibility',
  'principals? jwt authn? authentication root sys dns nameservers? login_?links? privacy authori[sz]ations? encryption ssh ssl tls cors sudo identit(y|ies) impersonation forwarding',
  'senhas? chaves? permiss(ao|oes) credencia(l|is) acessos? convites? certificados?',
);

/** To add one lets someone in. */
export const PEOPLE = words(
  en('user member membership operator moderator teammate admin (co)?organi[sz]er'),
  'user_?groups? staff usuarios? membros?',
);

/** Whoever may be let in. An act on one may change that, and an update is judged by its fields. */
export const PRINCIPALS: Words = (word) => PEOPLE(word) || ACCOUNTS(word);
const ACCOUNTS = words(en('account client application app participant guest tenant'));

/** To add one costs money or runs something. */
export const MACHINES = words(
  en('server instance machine vm droplet cluster node pod container database volume disk network vpc gateway'),
  en('balancer nodebalancer domain zone host stack replica router vpn tunnel daemon runner mount license licence'),
  'registr(y|ies) servidor(es)? dominios?',
);

/** An act on one may stop a service, and an update is judged by its fields. */
export const SYSTEMS: Words = (word) => MACHINES(word) || PARTS(word);
const PARTS = words(
  en('subnet listener service site route worker system namespace engine backend ip cdn transcoder integration admin'),
  'prox(y|ies)',
);

/** These name a system only in an API that runs some. Elsewhere a node is part of a tree, and a route part of a map. */
export const ALSO_ORDINARY = words(en('node volume zone stack route engine site worker service system network'));

export const CODE = words(
  en('script command function lambda deployment pipeline workflow execution run plugin addon'),
  en('firmware installation trigger automation cron cronjob rollout macro procedure statement shell rpc'),
  '(env|environment)_(vars?|variables?) envvars? scheduled_?(tasks?|jobs?) graphql builds actions? comandos?',
);

/** To add one sends the API's data to an address. */
export const HOOKS = words(en('webhook web_hook hook callback push_mirror'));

export const AUDIENCES = words(en('campaign broadcast newsletter blast announcement mailing'), 'campanhas? disparos?');
export const MANY = words('bulk batch(es)? mass multi multiple all everyone lotes? massa tod[oa]s');

// Money.

/** Words that move money, as a verb or as the thing that is created. */
export const MONEY = words(
  'pays? (pre|re)?payments? pay(out|in)s? (re|sur)?charges? refunds? captures? transfers? withdraw(al)?s? top_?ups?',
  'cash(out|in|back)s? deposits? debits? donat(e|ions?) disburse(ments?)? remit(tances?)? settle(ments?)? repay',
  'revers(e|als?) chargebacks? purchases? buy sell sales? trades? wires? reimburse(ments?)? redeem redemptions?',
  '(credit|debit)_notes? transactions? tx fund(s|ing)? payrolls? payruns? loans? money writeoffs? creditmemos? standingorders? licensing',
  pt('pag cobr estorn reembols transfer captur deposit debit liquid quit antecip resgat devolv repass compr'),
  'sacar saca saques? pagamentos? cobrancas? estornos? reembolsos? transferencias? depositos? debitos? liquidacao',
  'antecipac(ao|oes) resgates? devoluc(ao|oes) repasses? recargas? transac(ao|oes) compras vendas? quitacao pix ted',
  'creditar vender',
);

/** To make one of these, or to act on one, commits money. A change to one is judged by its fields. */
export const COMMITMENTS = words(
  en('order subscription checkout credit balance dispute mandate booking reservation shipment bid bet'),
  en('payee renewal contract voucher giftcard card claim filing ride creditlimit earning wage'),
  '(beneficiar|salar)(y|ies) pedidos? ordem ordens assinaturas? saldos? creditos? reservas?',
);

/** A draft until it is acted on. */
export const BILLS = words(en('invoice bill billing quote offer cart'), 'faturas?');

/** These move money when the request has an amount. */
export const WITH_AMOUNT = words(
  'send swaps? exchanges? convert conversions? (un)?stake mint burn tips? invest(ments?)? load reload wallets?',
  'enviar apostas? investir investimentos? aplicar aplicac(ao|oes)',
);

/** Beside a money word, these name something that only holds or describes money: `payment_methods`, `Apple Pay`. */
export const HOLDER = words(
  en('method link setting config configuration preference card account domain type option rule template profile'),
  en('report reason term channel provider alert instruction calendar'),
  'categor(y|ies) pal apple google samsung metodos? formas? contas? carteiras? configurac(ao|oes)',
);
