// Words that mean the same in most APIs, in English and Portuguese. An API's own words go in its overlay.

const READ = `
list, all, browse, enumerate, which, listar, listagem, todos, todas, quais
get, show, see, view, read, fetch, retrieve, look up, check, inspect, what, detail, info, ver, mostrar, obter, consultar, exibir, visualizar, ler, detalhe, dados, qual, conferir
list, show, see, view, what, who, how many, ver, mostrar, consultar, quem, quantos, quantas
get, how much, when, where, quanto, quando, onde
search, find, look up, query, filter, buscar, procurar, pesquisar, achar, encontrar, localizar, filtrar
download, export, baixar, exportar
compare, diff, difference, comparar, diferença`;

const CREATE = `
create, add, new, make, set up, register, generate, criar, criação, adicionar, novo, nova, cadastrar, incluir, gerar, registrar, fazer, montar, emitir
create, open, start, post, write, leave, submit, raise, publish, send, abrir, iniciar, lançar, escrever, publicar
add, attach, link, assign, give, grant, put, save, vincular, anexar, associar, atribuir, conceder, dar, colocar, salvar
upload, import, subir, importar`;

const UPDATE = `
update, edit, change, modify, set, rename, replace, adjust, fix, switch, configure, customize, atualizar, editar, alterar, mudar, trocar, modificar, corrigir, ajustar, renomear, definir, configurar, personalizar
update, upgrade, downgrade, increase, decrease, extend, aumentar, diminuir, reduzir, prorrogar, adiar`;

const DELETE = `
delete, remove, destroy, erase, drop, get rid, wipe, clear, purge, discard, excluir, exclusão, apagar, remover, deletar, tirar, eliminar, limpar
remove, detach, unlink, kick, unassign, revoke, desvincular, revogar, retirar`;

const OTHER_WRITES = `
cancel, void, stop, abort, terminate, call off, end, cancelar, dar baixa, anular, parar, encerrar, interromper
enable, activate, turn on, switch on, ativar, habilitar, ligar
disable, deactivate, turn off, switch off, desativar, desabilitar, desligar, inativar
approve, accept, authorize, aprovar, aceitar, autorizar
reject, decline, deny, refuse, rejeitar, recusar, negar, reprovar
send, deliver, submit, dispatch, enviar, envio, mandar, disparar
resend, redeliver, send again, reenviar, mandar de novo, enviar novamente
retry, rerun, re-run, restart, run again, repetir, reprocessar
run, execute, trigger, dispatch, start, launch, kick off, executar, rodar
test, ping, try, testar, teste
copy, duplicate, clone, copiar, duplicar, clonar, segunda via
restore, recover, bring back, undelete, undo, restaurar, recuperar, desfazer
reset, redefinir, resetar
pause, suspend, pausar, suspender
resume, reactivate, unpause, retomar, reativar
block, ban, bloquear, banir
unblock, unban, desbloquear
protect, proteger
lock, travar, trancar
close, fechar
merge, mesclar, juntar
move, transfer, mover
reorder, sort, reordenar, ordenar
invite, convidar, convite
share, compartilhar
follow, seguir
archive, arquivar
confirm, confirmar
finalize, finish, complete, finalizar, concluir
sync, synchronize, sincronizar
reply, answer, respond, responder, resposta
mark, marcar
log in, login, sign in, authenticate, entrar, autenticar
log out, logout, sign out, end session, terminate session, sair
mute, snooze, silence, silenciar
reopen, reabrir
revert, roll back, rollback, reverse, reverter
freeze, inactive, congelar
onboard, sign up, enroll, create account
unsubscribe, unwatch, stop watching, delete subscription, cancel subscription, descadastrar
unfollow, stop following, deixar de seguir
pin, fixar
dismiss, ignore, dispensar, ignorar
transcribe, speech to text, transcrever
translate, translation, traduzir`;

const MONEY = `
refund, money back, reimburse, reembolso, reembolsar, estorno, estornar, devolver, devolução, dinheiro de volta
charge, bill, cobrança, cobrar
payment, pay, paid, pagamento, pagar, pago
payout, withdrawal, withdraw, cash out, saque, sacar, retirada, resgate
transfer, transferência, transferir, repasse
balance, funds, how much money, saldo
money, funds, dinheiro
invoice, bill, fatura, nota fiscal
subscription, subscribe, recurring, assinatura, assinante, recorrência, mensalidade
dispute, chargeback, disputa, contestação
order, purchase, sale, pedido, compra, venda
customer, client, buyer, payer, cliente, comprador, pagador
product, produto
price, cost, preço, custo
amount, value, valor
fee, rate, taxa, tarifa
tax, vat, imposto, tributo
interest, juros
installment, instalment, parcela, parcelamento
coupon, discount, promo, promotion, voucher, cupom, desconto, promoção
card, cartão
credit, crédito
bank, banco, bancário
boleto, billet, bank slip
statement, extrato
transaction, transação, movimentação
quote, estimate, orçamento, cotação
receipt, recibo, comprovante
shipping, delivery, frete, entrega
offer, oferta
plan, plano
capture, capturar
currency, moeda
overdue, late, past due, vencido, atrasado, inadimplente
due, expiry, expire, vencimento, expirar, validade
wallet, carteira
seller, merchant, vendor, connected account, vendedor, lojista
recipient, beneficiary, payee, favorecido, beneficiário, destinatário
monthly, every month, recurring, subscription, mensal, todo mês
trial, período de teste, teste grátis
top up, topup, add funds, deposit, recarga, depósito, depositar
uncollectible, write off, bad debt, incobrável
fraud, risk, suspicious, fraude, risco, suspeito
identity, kyc, verification, identidade
card reader, card machine, terminal, maquininha
checkout, payment page, página de pagamento
revenue, earnings, income, faturamento, receita
batch, bulk, lote`;

const THINGS = `
user, person, people, someone, somebody, usuário, pessoa, alguém
authenticated user, current user, myself, logged in, whoami, who am i, userinfo
member, membership, teammate, people, membro, integrante
account, conta
organization, organisation, org, company, organização, empresa
team, time, equipe
group, grupo
role, papel, cargo, função
permission, access, permissão, acesso
password, senha
secret, segredo
key, chave
two factor, 2fa, mfa, totp, multi factor
session, sessão
device, dispositivo
application, app, aplicativo, aplicação
setting, configuration, config, preference, configuração, preferência
webhook, hook, callback
event, evento
notification, alert, notificação, alerta, aviso
message, mensagem
channel, conversation, chat, canal, conversa
comment, note, comentário, anotação
reaction, react, emoji, reação, reagir
email, e-mail, mail
phone, telefone, celular
address, endereço
file, document, attachment, arquivo, documento, anexo
folder, directory, pasta, diretório
image, picture, photo, avatar, icon, imagem, foto
content, conteúdo
page, página
label, tag, etiqueta, rótulo
report, analytics, statistics, stats, metrics, relatório, estatística, métrica
status, state, situação, estado
schedule, calendar, agenda, agendar, cronograma
task, job, tarefa
project, projeto
template, model, modelo
rule, policy, regra, política
limit, quota, limite, cota
usage, consumption, uso, consumo
version, versão
environment, env, ambiente
variable, var, variável
name, nome
repository, repo, repositório
pull request, pr, merge request
issue, ticket, bug, chamado, problema
review, revisão, revisar
deployment, deploy, implantação
release, lançamento
certificate, cert, certificado
domain, domínio
server, guild, workspace, servidor
vulnerability, vulnerable, advisory, alert, vulnerabilidade
field, campo
latest, newest, last, recent, último, recente
list, history, histórico
verify, validate, check, verificar, validar, checar
preview, simulate, prévia, simular
log, audit, registro, auditoria
collaborator, collaboration, access, colleague, colaborador
trash, recycle bin, lixeira
workflow, ci, pipeline, build
branch, ref, ramo
snippet, gist, trecho
star, stargazer, favorite, favourite, bookmark, estrela, favorito
watch, watcher, subscription, subscriber, acompanhar
dependency, dependencies, dependência
rate limit, api calls, requests left, quota
direct message, dm, private message, mensagem direta
sms, text message, torpedo
schedule, later, agendado
next, upcoming, future, próximo, futuro
default, primary, main, padrão, principal
release, version, changelog
reaction, thumbs up, like, curtir
reminder, remind, lembrete, lembrar
signature, sign, assinar
credential, token, api key, credencial
traffic, views, visits, visitors, tráfego, visitas
license, licence, licença
language, idioma, linguagem
profile, bio, perfil
private, privado
public, público
failed, failure, error, falha, erro, falhou
pending, waiting, pendente, aguardando`;

const groupsOf = (table: string): string[][] =>
  table
    .trim()
    .split('\n')
    .map((line) => line.split(', '));

/** The verbs that open a request, by what they ask for. */
export const VERBS = {
  read: groupsOf(READ),
  create: groupsOf(CREATE),
  update: groupsOf(UPDATE),
  delete: groupsOf(DELETE),
  act: groupsOf(OTHER_WRITES),
};

export const LEXICON: string[][] = [...Object.values(VERBS), groupsOf(MONEY), groupsOf(THINGS)].flat();
